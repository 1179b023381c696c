"""The versions of items that hold files in place of rows: folders and models."""
