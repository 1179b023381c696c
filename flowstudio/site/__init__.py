"""The whole, put together: settings, URLs, ASGI, Celery and the launcher."""
