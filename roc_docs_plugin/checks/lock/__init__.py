"""The lock file, and what has changed since it was written."""
