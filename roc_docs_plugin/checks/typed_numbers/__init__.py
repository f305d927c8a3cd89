"""Find results that were typed into prose by hand."""
