"""Compute `method: precision-recall`."""
