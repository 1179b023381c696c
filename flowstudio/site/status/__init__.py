"""How the installation is doing: the Status page, health checks and metrics."""
