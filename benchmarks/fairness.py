"""How long a job of one activity waits during a backfill of 10,000."""

import json
import statistics
import time
from datetime import datetime

from benchmarks.backfill import spec
from benchmarks.serving import Server, serving

_DAYS, _ROUNDS = 10_000, 20


def _project(server: Server, key: str, **dataset: object) -> str:
    links = {"inputs": [], "outputs": ["one"]}
    recipe = {"type": "sql", **links, "settings": {"query": "select 1 as n"}}
    flow = {"format": 1, "key": key, "datasets": {"one": dataset}, "recipes": {"make": recipe}}
    (path := server.studio.folder / f"{key}.yaml").write_text(json.dumps(flow))
    return server.apply(path)


def _waits(server: Server, key: str) -> list[tuple[datetime, datetime]]:
    """When each job was written, and when its activity started."""
    found = []
    for _ in range(_ROUNDS):
        time.sleep(0.3)  # For the backfill to take all that it can get again.
        job = server.build(key, "one", mode="only").job
        moments = (job["created_at"], job["activities"][0]["started_at"])
        found.append((datetime.fromisoformat(moments[0]), datetime.fromisoformat(moments[1])))
    return found


def _tell(label: str, waits: list[tuple[datetime, datetime]], others: list[datetime]) -> None:
    times = [1000 * (end - start).total_seconds() for start, end in waits]
    ahead = max(sum(start < each < end for each in others) for start, end in waits)
    print(
        f"{label}: starts after {statistics.median(times):.0f} ms, at most {max(times):.0f} ms, "
        f"and behind at most {ahead} other activities"
    )


def measure(limit: str) -> None:
    with serving(FLOWSTUDIO_TOTAL_CONCURRENCY=limit) as server:
        by_day = {"dimensions": [{"name": "day", "period": "day"}]}
        large, small = _project(server, "large", partitioning=by_day), _project(server, "small")
        server.build(small, "one")
        if not limit:
            _tell("Alone", _waits(server, small), [])
        number = server.studio.build(large, "one", partitions=spec(_DAYS))
        waits = _waits(server, small)
        backfill = server.studio.api("POST", f"projects/{large}/jobs/{number}/abort/")
        assert backfill["state"] == "aborted", "The backfill ended too soon."
        starts = [each["started_at"] for each in backfill["activities"] if each["started_at"]]
        label = f"During the backfill, with {f'a limit of {limit}' if limit else 'no limit'} in all"
        _tell(label, waits, [*map(datetime.fromisoformat, starts)])


if __name__ == "__main__":
    for each in ("", "1"):
        measure(each)
