"""Compute `method: calibration`."""
