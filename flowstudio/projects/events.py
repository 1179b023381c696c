"""Telling a project's open pages what happened. The database is the truth; these are hints."""

import asyncio
import json
import logging
import os
import threading
from collections import deque
from contextlib import suppress
from functools import cache
from typing import Any

from django.conf import settings
from django.db import connection, transaction
from django.dispatch import Signal

from flowstudio.core.errors import NotFound
from flowstudio.framework.tables import Table
from flowstudio.projects.models import Project

logger = logging.getLogger(__name__)

Event = dict[str, Any]

_PROJECTS = Table(Project)
_GATHER_SECONDS = 0.03

flow_changed = Signal()
"""For the apps above this one, in the transaction of a change: `locked`, `before` and `after`."""


def group_of(project: Project) -> str:
    return f"project.{project.uid.hex}"


def lock(project: int) -> Project:
    """Until the transaction ends, nothing else can change the project's Flow, data or jobs."""
    # In SQLite, a transaction has the whole database from its start.
    locking = " FOR NO KEY UPDATE" if connection.features.has_select_for_no_key_update else ""
    if not (found := _PROJECTS.select(f"id = %s{locking}", project)):
        raise NotFound("The project was deleted.")
    return found[0]


def announce(locked: Project, event: Event) -> None:
    """Number an event and send it on commit. A page that misses a number takes a snapshot."""
    _PROJECTS.update([locked], sequence=locked.sequence + 1)
    numbered = {**event, "sequence": locked.sequence}
    transaction.on_commit(lambda: send(locked, numbered))


def send(project: Project, event: Event) -> None:
    """Never waits and never fails."""
    if sender := _sender():
        sender.put(group_of(project), event)


def hurry() -> None:
    """Sends what waits now, for when someone is waiting and no more is about to follow."""
    if sender := _sender():
        sender.loop.call_soon_threadsafe(sender.hurried.set)


def _sender() -> "_Sender | None":
    sender = _redis_sender(os.getpid()) if settings.REDIS_URL else _memory_sender
    return sender if sender and not sender.loop.is_closed() else None


class _Sender:
    """Sends events in their order, from one lasting event loop.

    The first goes at once. Those that follow on its heels go together, a moment later.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop
        self._waiting: deque[tuple[str, Event]] = deque(maxlen=10_000)
        self._woken, self.hurried = asyncio.Event(), asyncio.Event()
        self._task = asyncio.run_coroutine_threadsafe(self._run(), loop)

    def put(self, group: str, event: Event) -> None:
        self._waiting.append((group, event))
        if not self._woken.is_set():
            self.loop.call_soon_threadsafe(self._woken.set)

    async def _run(self) -> None:
        while True:
            await self._woken.wait()
            self.hurried.clear()
            await self._send_waiting()
            with suppress(TimeoutError):
                await asyncio.wait_for(self.hurried.wait(), _GATHER_SECONDS)
            # In this order: `put` wakes nobody while it is set.
            self._woken.clear()
            if self._waiting:
                self._woken.set()

    async def _send_waiting(self) -> None:
        from channels.layers import get_channel_layer

        by_group: dict[str, list[Event]] = {}
        for _ in range(len(self._waiting)):
            group, event = self._waiting.popleft()
            by_group.setdefault(group, []).append(event)
        for group, events in by_group.items():
            try:
                await get_channel_layer().group_send(group, _message(events))
            except Exception as error:
                logger.warning("A live event was lost, and pages will catch up: %s", error)


def _message(events: list[Event]) -> dict[str, Any]:
    """Each is written as JSON here, once, and not by every socket."""
    parts = [(each["type"], each.get("sequence", -1), json.dumps(each)) for each in events]
    return {"type": "forward", "events": parts}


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
