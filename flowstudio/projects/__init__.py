"""Stored Flows, their changes and their data."""
