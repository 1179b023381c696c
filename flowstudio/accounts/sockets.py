"""Who may open a websocket: the same people and origins that may use the API."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest, parse_cookie
from django.http.request import split_domain_port, validate_host

from flowstudio.accounts.models import User, bearer
from flowstudio.accounts.origins import same_origin

Application = Callable[[dict[str, Any], Any, Any], Awaitable[None]]


def admitted(scope: dict[str, Any]) -> User | None:
    """Asked again while the socket is open, so that signing out or revoking a token ends it."""
    headers = {key.decode("latin-1"): value.decode("latin-1") for key, value in scope["headers"]}
    host = headers.get("host", "")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return None
    if not same_origin(headers.get("origin"), host):
        return None
    if token_holder := bearer(headers.get("authorization", "")):
        return token_holder
    request = HttpRequest()
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    user = get_user(request)
    return user if isinstance(user, User) else None


async def refuse(scope: dict[str, Any], receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


def signed_in_only(inner: Application) -> Application:
    """The inner application finds who it is as `user` in its scope."""

    async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
        user = await database_sync_to_async(admitted)(scope)
        await (inner if user else refuse)({**scope, "user": user}, receive, send)

    return application
