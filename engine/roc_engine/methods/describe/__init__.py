"""Compute `method: describe`."""
