"""Summarize a test's accuracy over several studies: `method: meta-analysis`."""
