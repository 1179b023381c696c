"""A client that follows a project's jobs by the rules of frontend/src/live."""

import asyncio
import json
import time
from collections.abc import Coroutine
from datetime import datetime
from typing import Any

import httpx
from websockets.asyncio.client import connect

GAP_SECONDS, LONGEST_GAP_SECONDS = 0.4, 5.0
Json = dict[str, Any]


class Follower:
    def __init__(self, http: httpx.AsyncClient, loses_every: int | None = None) -> None:
        """`http` is signed in, and starts at the project. It drops one in `loses_every` events."""
        self.jobs: dict[int, Json] = {}
        self.delays: list[float] = []
        self.gaps = 0
        self.applied: int | None = None
        self.pending: set[asyncio.Task[None]] = set()
        self._http, self._loses_every = http, loses_every
        self._announced = 0
        self._early: dict[int, Json] = {}
        self._recent: list[Json] = []
        self._gap: asyncio.TimerHandle | None = None
        self._patience, self._given_up, self._due = GAP_SECONDS, 0, 0.0
        self._fetching = self._stale = False

    async def follow(self) -> None:
        """Until it is cancelled. It may then be called again, as a page reconnects."""
        self.applied = None
        self._close_gap()
        address = f"{self._http.base_url}events/".replace("http", "ws", 1)
        headers = {"Authorization": self._http.headers["Authorization"]}
        async with connect(
            address, additional_headers=headers, proxy=None, max_queue=None, open_timeout=60
        ) as socket:
            async for text in socket:
                self._receive(json.loads(text))
        raise ConnectionError("The server closed a socket.")

    def _receive(self, message: Json) -> None:
        if message["type"] == "progress":
            return
        sequence = message["sequence"]
        if message["type"] != "pulse" and self._loses_every and sequence % self._loses_every == 0:
            return
        if message["type"] != "pulse" and sequence == self._given_up:
            self._patience = min(LONGEST_GAP_SECONDS, 2 * (time.monotonic() - self._due))
        self._announced = max(self._announced, sequence)
        if self.applied is None:
            self._snapshot()
            return
        if message["type"] != "pulse" and sequence > self.applied:
            self._early[sequence] = message
        while event := self._early.pop(self.applied + 1, None):
            self.applied += 1
            self._close_gap()
            if event["type"] == "job":
                self._apply(event)
        if self.applied < self._announced and not self._gap:
            self._gap = asyncio.get_running_loop().call_later(self._patience, self._give_up)

    def _close_gap(self) -> None:
        if self._gap:
            self._gap.cancel()
        self._gap = None

    def _give_up(self) -> None:
        self.gaps, self._gap = self.gaps + 1, None
        self._given_up, self._due = (self.applied or 0) + 1, time.monotonic() - self._patience
        self._snapshot()

    def _snapshot(self) -> None:
        self.applied = self._announced
        self._early.clear()
        self._stale = True
        if not self._fetching:
            self._fetching = True
            self._begin(self._fetch_all())

    def _apply(self, event: Json) -> None:
        self._recent.append(event)
        number = event["job"]["id"]
        if event["activities"] is None:
            self._begin(self._fetch(number))
        else:
            moments = (each["finished_at"] or each["started_at"] for each in event["activities"])
            if moment := next(filter(None, moments), None):
                self.delays.append(time.time() - datetime.fromisoformat(moment).timestamp())
        if number in self.jobs:
            _update(self.jobs[number], event)

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        self.pending.add(task := asyncio.create_task(work))
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        """One that failed stays, for whoever waits for `pending` to find."""
        if not task.cancelled() and not task.exception():
            self.pending.remove(task)

    async def _fetch_all(self) -> None:
        """Snapshots that fall due meanwhile share one more round."""
        while self._stale:
            self._stale = False
            for job in (await self._http.get("jobs/")).raise_for_status().json()["jobs"]:
                await self._fetch(job["id"])
        self._fetching = False

    async def _fetch(self, number: int) -> None:
        job = (await self._http.get(f"jobs/{number}/")).raise_for_status().json()
        for event in self._recent:
            _update(job, event)
        if job["sequence"] >= self.jobs.get(number, job)["sequence"]:
            self.jobs[number] = job


def _update(job: Json, event: Json) -> None:
    if event["job"]["id"] == job["id"] and event["sequence"] > job["sequence"]:
        job.update(event["job"], sequence=event["sequence"])
        for each in event["activities"] or ():
            job["activities"][each["position"]] = each
