"""The mail servers and webhooks through which scenarios report."""
