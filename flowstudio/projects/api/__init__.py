"""The REST API of projects. Each module has the routes of one topic, with their bodies."""
