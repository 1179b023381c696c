"""The addresses that machines ask: /health/live/, /health/ready/ and /metrics.

They are answered before any other middleware, since a probe comes by plain HTTP and names
whichever address the container has. None of them reads a cookie or the Host header.
"""

import logging
import secrets
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from flowstudio.accounts.models import bearer
from flowstudio.site.status import health
from flowstudio.site.turns import database_turn

logger = logging.getLogger(__name__)

READY_SECONDS = 1.0
"""An answer is reused for this long: anyone may ask, and asking opens connections."""
_PATIENCE_SECONDS = 5


def _text(text: str, status: int = 200, **headers: str) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain; charset=utf-8", status, headers=headers)


class ProbesMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response
        self._views: dict[str, Callable[[HttpRequest], HttpResponse]] = {
            "/health/live": lambda request: _text("ok"),
            "/health/ready": self._ready,
            "/metrics": _metrics,
        }
        self._checking, self._due = threading.Lock(), 0.0
        self._problems: list[str] = []

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if (view := self._views.get(request.path.removesuffix("/"))) is None:
            return self.get_response(request)
        if request.method not in ("GET", "HEAD"):
            return _text("Use GET.", 405, Allow="GET, HEAD")
        response = view(request)
        response["Cache-Control"], response["X-Content-Type-Options"] = "no-store", "nosniff"
        return response

    def _ready(self, request: HttpRequest) -> HttpResponse:
        if not self._checking.acquire(timeout=_PATIENCE_SECONDS):
            return _text("unavailable", 503)
        try:
            if time.monotonic() >= self._due:
                if (found := health.problems()) and found != self._problems:
                    logger.warning("Not ready. %s", " ".join(found))
                self._problems, self._due = found, time.monotonic() + READY_SECONDS
            return _text("unavailable", 503) if self._problems else _text("ok")
        finally:
            self._checking.release()


def _metrics(request: HttpRequest) -> HttpResponse:
    from prometheus_client import CollectorRegistry
    from prometheus_client.exposition import choose_encoder

    from flowstudio.site.status.metrics import StudioCollector

    try:
        with database_turn():
            if refusal := _refusal(request.headers.get("Authorization", "")):
                return refusal
            registry = CollectorRegistry()
            registry.register(StudioCollector())
            encode, kind = choose_encoder(request.headers.get("Accept", ""))
            return HttpResponse(encode(registry), kind)
    except DatabaseError as error:
        logger.warning("Cannot read the metrics: %s", error)
        return _text("unavailable", 503)


def _refusal(authorization: str) -> HttpResponse | None:
    scheme, _, given = authorization.partition(" ")
    own = settings.METRICS_TOKEN if scheme.lower() == "bearer" else None
    if own and secrets.compare_digest(given.strip().encode(), own.encode()):
        return None
    if (user := bearer(authorization)) and user.is_superuser:
        return None
    needed = "This needs the metrics token, or an administrator's API token."
    return _text(needed, 403) if user else _text(needed, 401, **{"WWW-Authenticate": "Bearer"})
