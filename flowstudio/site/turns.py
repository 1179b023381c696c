"""Keeping a crowd of requests from using up PostgreSQL's connections.

Django gives each request a thread, and so a connection, however many there are.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

from flowstudio.site.bodies import is_arriving


@cache
def _places(count: int) -> threading.Semaphore:
    return threading.Semaphore(count)


@contextmanager
def database_turn() -> Iterator[None]:
    if connection.vendor == "sqlite":
        yield
        return
    with _places(settings.REQUEST_CONCURRENCY):
        try:
            yield
        finally:
            if not connection.in_atomic_block:
                connection.close()  # Django would keep it until a download has ended.


class TurnsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if is_arriving(request):  # It takes as long as its sender likes, and must hold up nobody.
            return self.get_response(request)
        with database_turn():
            return self.get_response(request)
