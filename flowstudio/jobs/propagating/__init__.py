"""Propagations: keeping their state, storing their updates, and running the jobs that they need."""
