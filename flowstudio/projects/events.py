"""Telling a project's open pages what happened. The database is the truth; these are hints."""

import asyncio
import logging
import os
import threading
from functools import cache
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import Signal

from flowstudio.core.errors import NotFound
from flowstudio.projects.models import Project

logger = logging.getLogger(__name__)

Event = dict[str, Any]

flow_changed = Signal()
"""For the apps above this one, in the transaction of a change: `locked`, `before` and `after`."""


def group_of(project: Project) -> str:
    return f"project.{project.uid.hex}"


def lock(project: int) -> Project:
    """Until the transaction ends, nothing else can change the project's Flow, data or jobs."""
    try:
        return Project.objects.select_for_update(no_key=True).get(pk=project)
    except Project.DoesNotExist:
        raise NotFound("The project was deleted.") from None


def announce(locked: Project, event: Event) -> None:
    """Number an event and send it on commit. A page that misses a number takes a snapshot."""
    locked.sequence += 1
    locked.save(update_fields=["sequence"])
    numbered = {**event, "sequence": locked.sequence}
    transaction.on_commit(lambda: send(locked, numbered))


def send(project: Project, event: Event) -> None:
    """Never waits and never fails."""
    sender = _redis_sender(os.getpid()) if settings.REDIS_URL else _memory_sender
    if sender and not sender.loop.is_closed():
        sender.loop.call_soon_threadsafe(sender.put, group_of(project), event)


class _Sender:
    """Sends events in their order, from one lasting event loop."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self._queue: asyncio.Queue[tuple[str, Event]] = asyncio.Queue()
        self._task = asyncio.run_coroutine_threadsafe(self._run(), loop)

    def put(self, group: str, event: Event) -> None:
        if self._queue.qsize() < 10_000:
            self._queue.put_nowait((group, event))

    async def _run(self) -> None:
        from channels.layers import get_channel_layer

        while True:
            group, event = await self._queue.get()
            try:
                await get_channel_layer().group_send(group, {"type": "forward", "event": event})
            except Exception as error:
                logger.warning("A live event was lost, and pages will catch up: %s", error)


_memory_sender: _Sender | None = None


def listen_on_this_loop() -> None:
    """The in-memory layer belongs to the server's loop. Until a page connects, nobody listens."""
    global _memory_sender
    loop = asyncio.get_running_loop()
    if not settings.REDIS_URL and (_memory_sender is None or _memory_sender.loop is not loop):
        _memory_sender = _Sender(loop)


@cache
def _redis_sender(process: int) -> _Sender:
    """One for each process, since a thread does not survive a fork."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="events", daemon=True).start()
    return _Sender(loop)
