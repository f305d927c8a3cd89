"""Compute `method: multiclass`."""
