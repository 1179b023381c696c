"""What open pages are told once a second. A process reads it once, for all of its sockets."""

import asyncio
import logging
from collections.abc import Collection
from functools import lru_cache
from typing import Literal

from channels.db import database_sync_to_async
from django.db import Error

from flowstudio.core.values import Value
from flowstudio.jobs import runners
from flowstudio.projects.access import Onlooker, still_seeing
from flowstudio.projects.models import Project

logger = logging.getLogger(__name__)


class Pulse(Value):
    type: Literal["pulse"] = "pulse"
    sequence: int
    """Of the project's last event, so that a page notices one that never came."""
    workers_alive: bool
    no_worker: list[int]
    """The project's jobs that stand still for want of a worker."""


_Reading = dict[Onlooker, Pulse]


def _read(onlookers: Collection[Onlooker]) -> _Reading:
    allowed, alive = still_seeing(onlookers), runners.any_runner_alive()
    stalled = [] if alive else [*runners.unserved().order_by("id").values_list("project", "id")]
    projects = Project.objects.filter(pk__in={each.project for each in allowed})
    pulses = {
        project: Pulse(
            sequence=sequence,
            workers_alive=alive,
            no_worker=[job for owner, job in stalled if owner == project],
        )
        for project, sequence in projects.values_list("id", "sequence")
    }
    return {each: pulses[each.project] for each in allowed if each.project in pulses}


async def _reading(onlookers: Collection[Onlooker]) -> _Reading:
    try:
        found: _Reading = await database_sync_to_async(_read)(onlookers)
    except Error as error:
        logger.warning("Cannot read the database, so open pages must connect again: %s", error)
        return {}
    return found


async def now(onlooker: Onlooker) -> Pulse | None:
    """None when the project is gone or cannot be read, or the user may no longer see it."""
    return (await _reading([onlooker])).get(onlooker)


async def following(onlooker: Onlooker, seconds: float) -> Pulse | None:
    """Like `now`, at the process's next beat, which is at most `seconds` away."""
    coming = _beat_of(asyncio.get_running_loop()).join(onlooker, seconds)
    return (await asyncio.shield(coming)).get(onlooker)


class _Beat:
    def __init__(self) -> None:
        self._onlookers: set[Onlooker] = set()
        self._coming: asyncio.Task[_Reading] | None = None

    def join(self, onlooker: Onlooker, seconds: float) -> asyncio.Task[_Reading]:
        self._onlookers.add(onlooker)
        self._coming = self._coming or asyncio.create_task(self._read_after(seconds))
        return self._coming

    async def _read_after(self, seconds: float) -> _Reading:
        await asyncio.sleep(seconds)
        onlookers, self._onlookers, self._coming = self._onlookers, set(), None
        return await _reading(onlookers)


@lru_cache(maxsize=1)
def _beat_of(loop: asyncio.AbstractEventLoop) -> _Beat:
    return _Beat()
