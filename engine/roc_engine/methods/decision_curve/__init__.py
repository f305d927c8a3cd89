"""Compute `method: decision-curve`."""
