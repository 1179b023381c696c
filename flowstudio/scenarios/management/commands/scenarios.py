from argparse import ArgumentParser
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from flowstudio.core.values import refusing_invalid
from flowstudio.framework.api import Paging
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.scenarios.overview import ScenarioStatus, overview_of, runs_of
from flowstudio.scenarios.summaries import ScenarioRunSummary


class Command(Verb):
    help = "List a project's scenarios, or the runs of one. Times are in the project's time zone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project")
        add("scenario", nargs="?", help="list its runs, newest first")
        add("--limit", type=int, default=20, help="how many runs")
        add("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        flow = load(project).flow
        self._zone = ZoneInfo(flow.settings.timezone)
        if options["scenario"] is None:
            overview = overview_of(project)
            data, rows = overview.plain(), [*map(self._scenario, overview.scenarios)]
        else:
            with refusing_invalid():
                paging = Paging(limit=options["limit"])
            page = runs_of(project, flow.find_scenario(options["scenario"]), paging.span)
            data, rows = page.plain(), [*map(self._run, page.runs)]
        if options["json"]:
            self.print_json(data)
        else:
            self.stdout.write(
                _table(rows) or f"No {'runs' if options['scenario'] else 'scenarios'}."
            )

    def _scenario(self, each: ScenarioStatus) -> list[str]:
        run = each.current or each.last
        upcoming = f"next: {self._local(each.next_runs[0])}" if each.next_runs else ""
        return [
            each.name,
            run.state if run else "never run",
            self._local(run.started_at or run.created_at) if run else "",
            each.trigger_problem or (upcoming if each.active else "triggers off"),
        ]

    def _run(self, run: ScenarioRunSummary) -> list[str]:
        began, said = self._local(run.started_at or run.created_at), run.message.splitlines()
        apart = abs(run.created_at - run.scheduled_at) >= timedelta(minutes=1)
        trigger = run.trigger + f", as of {self._local(run.scheduled_at)}" * apart
        return [str(run.id), run.state, began, trigger, " ".join(said)]

    def _local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self._zone):%Y-%m-%d %H:%M}"


def _table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join(map(printable, lines))
