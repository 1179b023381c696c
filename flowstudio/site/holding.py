"""Every request and every Celery task runs under a hold. So does every verb: see `Verb`."""

from collections.abc import AsyncIterable, AsyncIterator, Callable
from contextlib import ExitStack
from typing import Any, cast

from celery import Task
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from flowstudio.storage.holds import Hold

Respond = Callable[[HttpRequest], HttpResponseBase]


class HoldingTask(Task):  # type: ignore[misc]
    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with Hold(settings.HOME):
            return super().__call__(*args, **kwargs)


def hold_requests(respond: Respond) -> Respond:
    """A download is held until its last byte, since a zip opens its files as it goes."""

    def holding(request: HttpRequest) -> HttpResponseBase:
        if not request.path.startswith("/api/v1/"):
            return respond(request)
        with ExitStack() as stack:
            hold = stack.enter_context(Hold(settings.HOME))
            response = respond(request)
            if isinstance(response, StreamingHttpResponse) and response.is_async:
                chunks = cast(AsyncIterable[bytes], response.streaming_content)
                response.streaming_content = _sending(chunks, hold)
                stack.pop_all()
            return response

    return holding


async def _sending(chunks: AsyncIterable[bytes], hold: Hold) -> AsyncIterator[bytes]:
    with hold:
        async for chunk in chunks:
            yield chunk
