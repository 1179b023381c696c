"""Users, signing in, and API tokens."""
