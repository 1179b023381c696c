"""A real `flowstudio serve` on a temporary home, and timing its jobs as a page sees them."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml
from websockets.sync.client import connect

from tests.services import Studio

_SILENCE_SECONDS = 120


class Timed(NamedTuple):
    seconds: float
    """From sending the request to receiving the event that ends the job."""
    job: dict[str, Any]
    """Its report, with its activities."""


@dataclass
class Server:
    studio: Any
    """A `tests.services.Studio`: for `api`, `run`, `link`, `url` and the process, `server`."""
    token: str

    def apply(self, flow_file: Path) -> str:
        """Gives the project's key."""
        applied = self.studio.run("apply", str(flow_file))
        assert applied.returncode == 0, applied.stdout + applied.stderr
        return str(yaml.safe_load(flow_file.read_text())["key"])

    def build(self, key: str, *targets: str, **options: object) -> Timed:
        """Runs a job, which must succeed. `options` are the other fields of its request."""
        address = f"{self.studio.url.replace('http', 'ws')}/api/v1/projects/{key}/events/"
        headers = {"Authorization": f"Bearer {self.token}"}
        with connect(address, additional_headers=headers, proxy=None, max_queue=None) as socket:
            socket.recv(_SILENCE_SECONDS)
            start = time.perf_counter()
            number = self.studio.build(key, *targets, **options)
            while not _ends(json.loads(socket.recv(_SILENCE_SECONDS)), number):
                pass
            seconds = time.perf_counter() - start
        job = self.studio.job(key, number)
        assert job["state"] == "done", job["message"]
        return Timed(seconds, job)

    def rows(self, key: str, dataset: str) -> list[dict[str, Any]]:
        return [*self.studio.rows(key, dataset)]


def _ends(event: dict[str, Any], job: int) -> bool:
    is_its = event["type"] == "job" and event["job"]["id"] == job
    return is_its and event["job"]["finished_at"] is not None


@contextmanager
def serving(*, redis: bool = True, **environment: str) -> Iterator[Server]:
    """With a private Redis and worker processes, or else with worker threads.

    Workers take seconds to start, so leave the first job out of any measurement.
    """
    environment = {"DATABASE_URL": "", "REDIS_URL": ""} | environment
    with TemporaryDirectory() as name, Studio(Path(name), **environment) as studio:
        studio.serve(*([] if redis else ["--no-redis"]))
        assert ("no Redis" not in studio.server.output()) == redis, "This needs redis-server."
        yield Server(studio, studio.api("POST", "tokens/", {"name": "benchmark"})["secret"])
