"""What the Django apps share: the conventions of the API and of commands."""
