"""Other databases, through SQLAlchemy: reading sources from them, and writing tables."""
