"""How a running `serve` makes itself known to other commands on the same home and host."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from flowstudio.core.values import Value


class Server(Value):
    address: str
    redis_url: str | None
    """Only of a Redis that the server started itself."""


def _path(suffix: str) -> Path:
    return Path(settings.HOME, f"server-{socket.gethostname()}.{suffix}")


@contextmanager
def recorded(server: Server) -> Iterator[None]:
    # The lock tells that the record is live: the system releases it however the process ends.
    with FileLock(_path("lock")):
        _path("json").write_text(server.model_dump_json())
        yield


def running_server() -> Server | None:
    try:
        with FileLock(_path("lock"), timeout=0):
            return None
    except Timeout:
        return Server.model_validate_json(_path("json").read_text())
