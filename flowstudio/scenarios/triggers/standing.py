"""What the overview tells of triggers."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from flowstudio.core.flow import Flow
from flowstudio.projects.models import Project

NEXT_RUNS = 5
_FAR_AHEAD = timedelta(hours=1)


class Standing:
    """Of all of a project's triggers, from two queries."""

    def __init__(self, project: Project, flow: Flow, now: datetime) -> None:
        self._times: dict[str, set[datetime]] = defaultdict(set)
        self._problems: dict[str, list[str]] = defaultdict(list)
        for cursor in project.schedule_cursors.all():
            if cursor.due_at is None:
                continue
            start = max(now, cursor.due_at - timedelta(seconds=1))
            self._times[cursor.scenario].update(islice(cursor.schedule.after(start), NEXT_RUNS))
            if cursor.due_at > (cursor.schedule.next(now + _FAR_AHEAD) or cursor.due_at):
                self._problems[cursor.scenario].append(
                    "The server's clock was set back, and a schedule waits for the time that it "
                    "had reached. To count from now, turn the scenario off and on."
                )
        for watch in project.source_watches.all():
            self._problems[watch.scenario] += _unreadable(flow, watch.sources)

    def next_runs(self, scenario: str) -> list[datetime]:
        return sorted(self._times[scenario])[:NEXT_RUNS]

    def problem(self, scenario: str) -> str | None:
        return " ".join(sorted({*self._problems[scenario]})) or None


def _unreadable(flow: Flow, sources: dict[str, dict[str, str | None] | None]) -> Iterator[str]:
    for key, sighting in sources.items():
        if sighting and sighting["problem"] and key in flow.items:
            yield f"{flow.items[key].name} cannot be read. {sighting['problem']}"
