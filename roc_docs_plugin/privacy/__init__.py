"""All that decides what leaves the author's machine."""
