"""A project's websocket. It only sends: all edits go through the REST API."""

import asyncio
from contextlib import suppress
from itertools import count

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer

from flowstudio.accounts.sockets import admitted
from flowstudio.jobs import pulses
from flowstudio.projects import events
from flowstudio.projects.access import Onlooker, visible_to
from flowstudio.projects.models import Project

_PULSE_SECONDS = 1
_PULSES_BETWEEN_KEEPALIVES = 10


class EventsConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    project: Project | None = None
    tasks: tuple[asyncio.Task[None], ...] = ()
    inbox: str
    """The channel that its events come on."""
    onlooker: Onlooker
    sequence = -1
    flowing = False
    """Whether a numbered event has been forwarded since the last beat."""
    ended = False

    async def connect(self) -> None:
        key = self.scope["url_route"]["kwargs"]["key"]
        if key.isprintable():
            named = visible_to(self.scope["user"]).filter(key=key)
            self.project = await database_sync_to_async(named.first)()
        if self.project is None:
            await self.close()
            return
        self.onlooker = Onlooker(self.scope["user"].pk, self.project.pk)
        events.listen_on_this_loop()
        self.inbox = await self.channel_layer.new_channel()
        await self.channel_layer.group_add(events.group_of(self.project), self.inbox)
        await self.accept()
        self.tasks = tuple(map(asyncio.create_task, (self._forward(), self._pulse(self.project))))

    async def disconnect(self, code: int) -> None:
        if self.project and self.tasks:
            for each in self.tasks:
                each.cancel()
            await self.channel_layer.group_discard(events.group_of(self.project), self.inbox)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Whatever a client says is ignored."""

    async def _forward(self) -> None:
        """Sends all that waits in one go. Channels' own dispatch takes several turns of the event
        loop for each message, and falls ever further behind when requests make those turns long.
        """
        while True:
            message = await self.channel_layer.receive(self.inbox)
            with suppress(OSError):  # The client has gone, and `disconnect` follows.
                await self._send_all(message["events"])

    async def _send_all(self, parts: list[tuple[str, int, str]]) -> None:
        for kind, sequence, text in parts:
            if self.ended:
                return
            self.sequence = max(self.sequence, sequence)
            self.flowing |= sequence >= 0
            await self.send(text)
            if kind == "members" and await pulses.now(self.onlooker) is None:
                await self._end()

    async def _end(self) -> None:
        """A client can delay the closing handshake, so nothing is forwarded from now on."""
        if not self.ended:
            self.ended = True
            await self.close()

    async def _pulse(self, project: Project) -> None:
        """Tells the number of the last event, so that a page notices one that never came.

        That covers a broker that restarted, and commands that have no broker to send through.
        While events flow it does not run ahead of them: on a busy server, every page would take
        those on their way for lost, and their snapshots would make it busier still.
        """
        try:
            pulse, told = await pulses.now(self.onlooker), None
            for beat in count(1):
                if pulse is None or self.ended:
                    return
                if self.flowing:
                    pulse, self.flowing = pulse.but(sequence=self.sequence), False
                workers = (pulse.workers_alive, pulse.no_worker)
                if workers != told or pulse.sequence > self.sequence:
                    self.sequence, told = pulse.sequence, workers
                    await self.send_json(pulse.plain())
                if beat % _PULSES_BETWEEN_KEEPALIVES == 0:
                    if not await database_sync_to_async(admitted)(self.scope):
                        return
                    # The in-memory layer forgets a group's members after a day.
                    await self.channel_layer.group_add(events.group_of(project), self.inbox)
                    told = None
                pulse = await pulses.following(self.onlooker, _PULSE_SECONDS)
        finally:
            if not (task := asyncio.current_task()) or not task.cancelling():
                await self._end()
