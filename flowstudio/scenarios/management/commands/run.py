from argparse import ArgumentParser
from datetime import datetime
from typing import Any

from flowstudio.core.errors import DataError, NotFound, Refused
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.scenarios.following import wait_for_run
from flowstudio.scenarios.models import RunState, ScenarioRun
from flowstudio.scenarios.outcomes import StepOutcome
from flowstudio.scenarios.queueing import ahead_of
from flowstudio.scenarios.reporting.following import wait_for_reports
from flowstudio.scenarios.runs import moment_in, request_run
from flowstudio.scenarios.state import outcomes_of
from flowstudio.scenarios.summaries import report_run


class Command(Verb):
    help = "Run a scenario and wait for it. Ctrl-C aborts it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project")
        add("scenario")
        add("--as-of", metavar="TIME", help="what keywords count from, such as 2024-05-02T06:00")
        add("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        flow = load(project).flow
        scenario = flow.find_scenario(options["scenario"])
        as_of = moment_in(flow, _time(options["as_of"]))
        run = request_run(project, scenario, trigger="command", scheduled_at=as_of)
        if first := ahead_of(project.pk, scenario.id, run.pk).order_by("id").first():
            self.say(f"Run {run.pk} waits for run {first.pk} of the same scenario.")
        self._as_json, self._told = options["json"], set[tuple[int, int, str]]()
        try:
            run = wait_for_run(run, self._show)
            self._show(run)
            run = wait_for_reports(run)
        except NotFound:
            raise DataError(f"Run {run.pk} ended, because its project was deleted.") from None
        report = report_run(run)
        for each in report.reports:
            if each.state == "sent":
                self.say(f"Reported through {each.channel}. {each.message}")
            else:
                self.warn(f"The report through {each.channel} failed. {each.message}")
        if self._as_json:
            self.print_json(report.plain())
        elif not run.steps:
            self.stdout.write("It has no steps.")
        if run.state != RunState.DONE:
            ending = "failed" if run.state == RunState.FAILED else "did not finish"
            raise DataError(f"{run} {ending}. {run.message}")

    def _show(self, run: ScenarioRun) -> None:
        """Each step once it has ended, and each pause."""
        for position, step in enumerate(outcomes_of(run)):
            news = (position, len(step.tries), step.state)
            if step.state not in ("pending", "running") and news not in self._told:
                self._told.add(news)
                self._tell(step)

    def _tell(self, step: StepOutcome) -> None:
        if step.state == "pausing":
            count = f"try {len(step.tries)} of {step.retries + 1}"
            self.say(f"{step.title} failed in {count}, and will be tried again. {step.message}")
            return
        for warning in step.warnings:
            self.warn(warning)
        if not self._as_json:
            said = f": {' '.join(step.message.splitlines())}" if step.message else ""
            self.stdout.write(printable(f"{step.state:<8} {step.title}{said}"))
            self.stdout.flush()


def _time(text: str | None) -> datetime | None:
    try:
        return None if text is None else datetime.fromisoformat(text)
    except ValueError:
        raise Refused(f'"{text}" is not a time. Write it like 2024-05-02T06:00.') from None
