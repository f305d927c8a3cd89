"""What is checked before a site is published: the lock, typed numbers and the built pages."""
