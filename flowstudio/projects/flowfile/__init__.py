"""A Flow as a YAML file, for version control."""
