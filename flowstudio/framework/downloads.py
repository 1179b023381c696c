"""Sending a file of any size."""

from collections.abc import AsyncIterator, Iterator
from typing import Any, BinaryIO

from asgiref.sync import sync_to_async
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.request import Request
from rest_framework.views import APIView


class FileView(APIView):
    """Answers with a file, and with JSON only for errors, so `Accept` need not name JSON."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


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
