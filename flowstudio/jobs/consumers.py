"""A project's websocket. It only sends: all edits go through the REST API."""

import asyncio
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer

from flowstudio.accounts.sockets import admitted
from flowstudio.projects import events
from flowstudio.projects.access import still_visible_to
from flowstudio.projects.models import Project

_PULSE_SECONDS = 1
_PULSES_BETWEEN_KEEPALIVES = 10


class EventsConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    project: Project | None = None
    pulse: asyncio.Task[None] | None = None
    sequence = -1
    ended = False

    async def connect(self) -> None:
        key = self.scope["url_route"]["kwargs"]["key"]
        if key.isprintable():
            named = still_visible_to(self.scope["user"]).filter(key=key)
            self.project = await database_sync_to_async(named.first)()
        if self.project is None:
            await self.close()
            return
        events.listen_on_this_loop()
        await self.channel_layer.group_add(events.group_of(self.project), self.channel_name)
        await self.accept()
        self.pulse = asyncio.create_task(self._pulse(self.project))

    async def disconnect(self, code: int) -> None:
        if self.project and self.pulse:
            self.pulse.cancel()
            await self.channel_layer.group_discard(events.group_of(self.project), self.channel_name)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Whatever a client says is ignored."""

    async def forward(self, message: dict[str, Any]) -> None:
        for event in message["events"]:
            if self.ended:
                return
            self.sequence = max(self.sequence, event.get("sequence", -1))
            await self.send_json(event)
            if event["type"] == "members" and await self._latest() is None:
                await self._end()

    async def _latest(self) -> int | None:
        """The project's sequence. None when it is gone, or the user may no longer see it."""
        assert self.project, "Only an accepted socket asks."
        project = still_visible_to(self.scope["user"]).filter(pk=self.project.pk)
        first = database_sync_to_async(project.values_list("sequence", flat=True).first)
        sequence: int | None = await first()
        return sequence

    async def _end(self) -> None:
        """A client can delay the closing handshake, so nothing is forwarded from now on."""
        if not self.ended:
            self.ended = True
            await self.close()

    async def _pulse(self, project: Project) -> None:
        """Tells the number of the last event, so that a page notices one that never came.

        That covers a broker that restarted, and commands that have no broker to send through.
        """
        try:
            while await database_sync_to_async(admitted)(self.scope):
                for beat in range(_PULSES_BETWEEN_KEEPALIVES):
                    if (sequence := await self._latest()) is None or self.ended:
                        return
                    if beat == 0 or sequence > self.sequence:
                        self.sequence = sequence
                        await self.send_json({"type": "pulse", "sequence": sequence})
                    await asyncio.sleep(_PULSE_SECONDS)
                # The in-memory layer forgets a group's members after a day.
                await self.channel_layer.group_add(events.group_of(project), self.channel_name)
        finally:
            if not (task := asyncio.current_task()) or not task.cancelling():
                await self._end()
