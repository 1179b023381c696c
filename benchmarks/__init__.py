"""Speed, measured on the real parts. Run `make bench`."""
