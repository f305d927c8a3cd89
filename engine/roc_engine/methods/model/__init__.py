"""Compute `method: model`."""
