"""Sending a file of any size."""

import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.views import APIView

from flowstudio.core.errors import Interrupted, Refused
from flowstudio.engines.control import Control

GONE = "flowstudio.gone"
"""In a request's ASGI scope: a `threading.Event` that is set when the client disconnects."""


class FileView(APIView):
    """Answers with a file, and with JSON only for errors, so `Accept` need not name JSON."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


@contextmanager
def while_wanted(request: Request) -> Iterator[Control]:
    """Stops the making of a file when nobody waits for it any more."""
    control, ended = Control(), threading.Event()

    def watch(gone: threading.Event) -> None:
        while not ended.wait(0.05):
            if gone.is_set():
                control.stop()

    if gone := getattr(request, "scope", {}).get(GONE):
        threading.Thread(target=watch, args=[gone], daemon=True).start()
    try:
        yield control
    except Interrupted:
        raise Refused("The download was cancelled.") from None
    finally:
        ended.set()


def download(file: BinaryIO, name: str, size: int) -> StreamingHttpResponse:
    # Under ASGI, Django's own FileResponse first reads the whole file into memory.
    async def chunks() -> AsyncIterator[bytes]:
        with file:
            while chunk := await sync_to_async(file.read)(1 << 20):
                yield chunk

    return StreamingHttpResponse(
        chunks(),
        content_type="application/octet-stream",
        headers={
            "Content-Disposition": content_disposition_header(True, name) or "attachment",
            "Content-Length": size,
        },
    )


def download_stream(parts: Iterator[bytes], name: str) -> StreamingHttpResponse:
    """For a file that is made as it is sent, so that its size is not known."""

    async def chunks() -> AsyncIterator[bytes]:
        while chunk := await sync_to_async(lambda: next(parts, b""))():
            yield chunk

    return StreamingHttpResponse(
        chunks(),
        content_type="application/octet-stream",
        headers={"Content-Disposition": content_disposition_header(True, name) or "attachment"},
    )
