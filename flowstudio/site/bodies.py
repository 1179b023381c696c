"""Taking a request's body, or refusing it unread.

Django's own handler stores any body whole, in the system's temporary folder, before it looks at who
sent it.
"""

import asyncio
import io
import shutil
import threading
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from channels.db import database_sync_to_async
from django.conf import settings
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, JsonResponse

from flowstudio.accounts.sockets import admitted
from flowstudio.core.limits import no_room, size_text
from flowstudio.framework.api import Error
from flowstudio.framework.downloads import GONE
from flowstudio.site import policy

STRANGER_BYTES = 100_000
# For the form's boundaries and other fields, so that a file of just the limit's size passes.
_FORM_BYTES = 10_000
_ARRIVING = "flowstudio.arriving"

Receive = Callable[[], Awaitable[Mapping[str, Any]]]


class _Unwelcome(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        self.response = JsonResponse(Error(code=code, message=message).plain(), status=status)
        self.response[policy.HEADER] = policy.FOR_DATA  # It passes through no middleware.


class _Body:
    """A request's `receive`, which counts what it gives."""

    def __init__(self, scope: dict[str, Any], receive: Receive) -> None:
        headers = dict(scope["headers"])
        length = headers.get(b"content-length", b"")
        self.announced = int(length) if length.isdigit() else 0
        self.is_upload = (
            self.announced > STRANGER_BYTES
            and scope["path"].startswith("/api/v1/")
            and headers.get(b"content-type", b"").lower().startswith(b"multipart/form-data")
        )
        self.ended = asyncio.Event()
        self.gone = threading.Event()
        self.request: HttpRequest | None = None
        self._scope, self._receive = scope, receive
        self._size = 0
        self._signed_in = False

    async def __call__(self) -> Mapping[str, Any]:
        message = await self._receive()
        if message["type"] == "http.disconnect":
            self.gone.set()
        if not message.get("more_body"):
            self.ended.set()
        self._size += len(message.get("body", b""))
        await self.check(self._size)
        return message

    async def check(self, size: int) -> None:
        if size <= STRANGER_BYTES:
            return
        if not self._signed_in:
            self._signed_in = bool(await database_sync_to_async(admitted)(self._scope))
        if not self._signed_in:
            message = f"Sign in to send more than {size_text(STRANGER_BYTES)}."
            raise _Unwelcome(401, "not_authenticated", message)
        if self.is_upload and size > settings.UPLOAD_LIMIT + _FORM_BYTES:
            instead = (
                'Import it on the server with "flowstudio unarchive"'
                if self._scope["path"] == "/api/v1/archives/"
                else "Split it, compress it with gzip if it is CSV or JSON"
            )
            message = (
                f"The file has {size_text(size)}, and the limit for an upload is "
                f"{size_text(settings.UPLOAD_LIMIT)}. {instead}, or ask an administrator to raise "
                "FLOWSTUDIO_UPLOAD_LIMIT."
            )
            raise _Unwelcome(413, "too_large", message)
        if not self.is_upload and size > (most := settings.DATA_UPLOAD_MAX_MEMORY_SIZE):
            message = (
                f"The request is larger than {size_text(most)}, which is the limit. "
                "Send a file as a multipart form, with a Content-Length."
            )
            raise _Unwelcome(413, "too_large", message)


class _Arriving(io.RawIOBase):
    """An upload, for the view's thread to read as it comes. So it is written only once."""

    def __init__(self, body: _Body) -> None:
        self.body, self._loop = body, asyncio.get_running_loop()
        self._held = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._held and not self.body.ended.is_set():
            message = asyncio.run_coroutine_threadsafe(self.body(), self._loop).result()
            self._held = memoryview(message.get("body", b""))
        if self.body.gone.is_set():
            raise ConnectionResetError("The sender has gone.")
        count = min(len(buffer), len(self._held))
        buffer[:count], self._held = self._held[:count], self._held[count:]
        return count


class GuardedHandler(ASGIHandler):
    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        body = _Body(scope, receive)
        scope[GONE], scope[_ARRIVING] = body.gone, body.is_upload
        try:
            await body.check(body.announced)
            if body.is_upload:
                _check_room(body.announced)
            await super().handle(scope, cast(Any, body), send)
        except _Unwelcome as refusal:
            await self.send_response(refusal.response, send)
        finally:
            if body.request:
                _discard_spooled(body.request)

    def create_request(self, scope: Any, body_file: Any) -> Any:
        request, refusal = super().create_request(scope, body_file)
        if isinstance(body_file, io.BufferedReader) and isinstance(body_file.raw, _Arriving):
            body_file.raw.body.request = request
        return request, refusal

    async def read_body(self, receive: Any) -> Any:
        if receive.is_upload:
            return io.BufferedReader(_Arriving(receive))
        return await super().read_body(receive)

    async def listen_for_disconnect(self, receive: Any) -> None:
        await receive.ended.wait()
        while not receive.gone.is_set():
            await receive()
        raise RequestAborted


def is_arriving(request: HttpRequest) -> bool:
    """Whether it is an upload that its view reads as it comes."""
    return bool(getattr(request, "scope", {}).get(_ARRIVING))


def _discard_spooled(request: HttpRequest) -> None:
    """Django leaves the file of an upload that broke off to the garbage collector."""
    for handler in request.upload_handlers:
        with suppress(OSError):
            handler.upload_interrupted()


def _check_room(size: int) -> None:
    folder = Path(settings.FILE_UPLOAD_TEMP_DIR)
    with suppress(OSError):  # Writing the file will say what is wrong.
        folder.mkdir(exist_ok=True)
        if shutil.disk_usage(folder).free < size:
            raise _Unwelcome(422, "data_error", no_room(f"a file of {size_text(size)}").message)
