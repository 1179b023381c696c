"""Jobs: running a plan on workers, and reporting it live."""
