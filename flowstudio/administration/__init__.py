"""What administrators set up for all projects: connections, channels and allowed folders."""
