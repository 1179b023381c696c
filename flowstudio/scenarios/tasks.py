"""The Celery task that advances a run, and handing runs to it."""
