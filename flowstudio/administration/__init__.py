"""What administrators set up for all projects: connections, and the folders that may be read."""
