"""Formulas of one variable."""
