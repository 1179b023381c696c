"""Telling reporters how a run ended."""
