"""Trained models: their versions in the store, and which of them is active."""
