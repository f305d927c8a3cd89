"""Compare modalities in a reader study: `method: readers`."""
