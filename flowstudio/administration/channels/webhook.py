"""Posting JSON to a webhook. `http.client` follows no redirect and logs no URL."""

import base64
import json
import re
import ssl
import string
from collections.abc import Mapping
from contextlib import closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from urllib.parse import SplitResult, quote, unquote, urlsplit

from flowstudio import __version__
from flowstudio.administration.channels import faults
from flowstudio.administration.channels.faults import Undelivered

_ANSWER_BYTES = 1000


def post(url: str, payload: Mapping[str, object]) -> None:
    parts = urlsplit(url)
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    body = json.dumps(payload).encode()
    with faults.time_limit() as watch, closing(_connection(parts)) as connection:
        try:
            connection.connect()
        except OSError as error:
            raise faults.unreachable("webhook", error) from None
        watch(connection.sock)
        try:
            connection.request("POST", quote(target, string.punctuation), body, _headers(parts))
            response = connection.getresponse()
        except (OSError, HTTPException):
            raise faults.unconfirmed("webhook") from None
        with response:
            if not 200 <= response.status < 300:
                raise _refusal(response, url)


def _connection(parts: SplitResult) -> HTTPConnection:
    host, timeout = parts.hostname or "", faults.SILENCE_SECONDS
    if parts.scheme == "http":
        return HTTPConnection(host, parts.port or 80, timeout=timeout)
    context = ssl.create_default_context()
    return HTTPSConnection(host, parts.port or 443, timeout=timeout, context=context)


def _headers(parts: SplitResult) -> dict[str, str]:
    headers = {"Content-Type": "application/json", "User-Agent": f"FlowStudio/{__version__}"}
    if parts.username or parts.password:
        login = unquote(f"{parts.username}:{parts.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    return headers


def _refusal(response: HTTPResponse, url: str) -> Undelivered:
    status = response.status
    said = str(status)
    with suppress(ValueError):
        said += f" {HTTPStatus(status).phrase}"
    if 300 <= status < 400:
        return Undelivered(f"The webhook answered {said}. Redirects are not followed.")
    with suppress(OSError, HTTPException):
        # Only a code such as Slack's `channel_not_found` is kept: a page may quote the URL.
        code = response.read(_ANSWER_BYTES).decode("ascii", "replace").strip()
        if re.fullmatch(r"[a-z_]{1,50}", code) and code not in url.lower():
            said += f": {code}"
    passing = status in (408, 425, 429, 500, 502, 503, 504)
    return Undelivered(f"The webhook answered {said}.", passing=passing)
