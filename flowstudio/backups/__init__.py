"""A whole installation in one file, which restores into SQLite or PostgreSQL."""
