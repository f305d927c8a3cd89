"""Write the lock file, and report what has changed since it was written."""
