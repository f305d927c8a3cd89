"""What readers download: scripts, zips and Word files."""
