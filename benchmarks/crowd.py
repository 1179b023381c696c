"""100 websocket clients follow 10 jobs on 2 workers, with Redis and PostgreSQL."""

import argparse
import asyncio
import statistics
import time
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psycopg

from benchmarks.following import Follower, Json
from tests import services

_PATIENCE_SECONDS = 300
_UNLUCKY = 10
"""One in so many clients loses events on purpose, and as many connect again halfway."""
_LOSES_EVERY = 150


def _chains(jobs: int, length: int) -> dict[str, str]:
    return {
        f"c{job}_{n}": f"select n + 1 as n from {f'c{job}_{n - 1}' if n else 'numbers'}"
        for job in range(jobs)
        for n in range(length)
    }


def _comparable(jobs: dict[int, Json]) -> dict[int, Json]:
    """A job's `sequence` is that of the answer or event that last told of it."""
    return {number: job | {"sequence": 0, "no_worker": False} for number, job in jobs.items()}


class Crowd:
    def __init__(self, followers: list[Follower], database: psycopg.AsyncConnection[Any]) -> None:
        self.followers, self._database = followers, database
        self.sockets = [asyncio.create_task(each.follow()) for each in followers]
        self.connections = 0

    async def reach(self, sequence: int) -> None:
        """Until every client has come this far and has its answers."""
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while any((each.applied or 0) < sequence or each.pending for each in self.followers):
                await self.look()

    async def look(self) -> None:
        for task in (*self.sockets, *(task for each in self.followers for task in each.pending)):
            if task.done():
                task.result()
        query = "SELECT 1 FROM pg_stat_activity WHERE backend_type = 'client backend'"
        self.connections = max(self.connections, (await self._database.execute(query)).rowcount - 1)
        await asyncio.sleep(0.05)

    async def ended(self) -> int:
        query = "SELECT ended FROM jobs_job"
        return sum(row[0] for row in await (await self._database.execute(query)).fetchall())

    def reconnect(self, index: int) -> None:
        self.sockets[index].cancel()
        self.sockets[index] = asyncio.create_task(self.followers[index].follow())


async def measure(studio: Any, key: str, clients: int, jobs: int, length: int) -> None:
    token = studio.api("POST", "tokens/", {"name": "benchmark"})["secret"]
    async with AsyncExitStack() as stack:

        async def client() -> httpx.AsyncClient:
            http = httpx.AsyncClient(
                base_url=f"{studio.url}/api/v1/projects/{key}/",
                headers={"Authorization": f"Bearer {token}"},
                # A browser has six, and repeats a request on one that the server has just closed.
                limits=httpx.Limits(max_connections=6, keepalive_expiry=1),
                timeout=_PATIENCE_SECONDS,
                trust_env=False,
                verify=False,  # It speaks plain HTTP, and loading certificates is slow.
            )
            return await stack.enter_async_context(http)

        url = studio.environment["DATABASE_URL"]
        database = await psycopg.AsyncConnection.connect(url, autocommit=True)
        stack.push_async_callback(database.close)
        losses = [None if n % _UNLUCKY else _LOSES_EVERY for n in range(clients)]
        crowd = Crowd([Follower(await client(), each) for each in losses], database)
        await crowd.reach(1)

        http, start = await client(), time.perf_counter()
        requests = ({"targets": [f"c{job}_{length - 1}"]} for job in range(jobs))
        answers = await asyncio.gather(*(http.post("jobs/", json=each) for each in requests))
        numbers = [each.raise_for_status().json()["id"] for each in answers]
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while await crowd.ended() < jobs * length / 2:
                await crowd.look()
            for index in range(1, clients, _UNLUCKY):
                crowd.reconnect(index)
            while await crowd.ended() < jobs * length:
                await crowd.look()
        seconds = time.perf_counter() - start

        truth = {each: (await http.get(f"jobs/{each}/")).json() for each in numbers}
        assert {each["state"] for each in truth.values()} == {"done"}
        await crowd.reach(truth[numbers[0]]["sequence"])
        settled = time.perf_counter() - start - seconds
        for each in crowd.sockets:
            each.cancel()
        await asyncio.wait(crowd.sockets)

    right = sum(_comparable(each.jobs) == _comparable(truth) for each in crowd.followers)
    delays = [1000 * delay for each in crowd.followers for delay in each.delays]
    centiles = statistics.quantiles(delays, n=100)
    gaps = [(each.gaps, lost) for each, lost in zip(crowd.followers, losses, strict=True)]
    print(f"{jobs} jobs of {length} activities: {seconds:.1f} s")
    print(f"Clients on the true state: {right} of {clients}, {settled:.1f} s after the last job")
    print(
        f"Delay of {len(delays):,} events: median {centiles[49]:.0f} ms, "
        f"95th centile {centiles[94]:.0f} ms, longest {max(delays):.0f} ms"
    )
    print(
        f"Gaps that took a snapshot: {sum(n for n, lost in gaps if lost)} where events were "
        f"dropped on purpose, {sum(n for n, lost in gaps if not lost)} elsewhere"
    )
    print(f"Most connections to PostgreSQL: {crowd.connections}")
    assert right == clients


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=10, choices=range(1, 51), metavar="1-50")
    parser.add_argument("--length", type=int, default=50, help="activities in each job")
    options = parser.parse_args()
    tools: Any = services
    with TemporaryDirectory() as name, ExitStack() as stack:
        urls = {
            "REDIS_URL": stack.enter_context(tools.redis_server()),
            "DATABASE_URL": stack.enter_context(tools.postgres_server()),
        }
        studio = stack.enter_context(tools.Studio(Path(name), **urls)).serve("--workers", "0")
        for _ in range(2):
            studio.worker("--workers", "1")
        # Each keeps a worker busy for a while, so that both have started when they have ended.
        slow = f"select n from numbers where {tools.pausing(3000)}"
        warm = studio.apply({"warm_a": slow, "warm_b": slow})
        studio.ended(warm, studio.build(warm, "warm_a", "warm_b"))
        studio.api("DELETE", f"projects/{warm}/")
        key = studio.apply(_chains(options.jobs, options.length))
        asyncio.run(measure(studio, key, options.clients, options.jobs, options.length))


if __name__ == "__main__":
    main()
