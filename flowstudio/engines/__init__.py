"""What runs the queries of recipes."""
