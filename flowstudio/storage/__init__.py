"""Where data lies, and how files are read and written."""
