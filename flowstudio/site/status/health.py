"""Whether this process can reach all that it needs."""

import os
import socket

import redis
from django.conf import settings
from django.db import Error, connection

from flowstudio.jobs import runners


def problems(*, worker: bool = False) -> list[str]:
    """For logs and administrators only. With `worker`, one must be alive on this host."""
    found = []
    if not os.access(settings.HOME, os.R_OK | os.W_OK | os.X_OK):
        found.append(f"The home, {settings.HOME}, cannot be written to.")
    try:
        if not runners.alive().filter(host=socket.gethostname()).exists() and worker:
            found.append("No worker is alive on this host.")
    except Error as error:
        connection.close()
        found.append(f"The database does not answer: {error}")
    if settings.REDIS_URL:
        try:
            timeouts = {"socket_connect_timeout": 2, "socket_timeout": 2}
            with redis.Redis.from_url(settings.REDIS_URL, **timeouts) as client:
                client.ping()
        except (redis.RedisError, ValueError) as error:
            found.append(f"Redis does not answer: {error}")
    return found
