"""Assess a score against a censored time to an event: `method: time-dependent`."""
