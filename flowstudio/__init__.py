"""Flow Studio: a self-hosted visual data-flow designer."""

__version__ = "0.1.0"
