"""What a report says of a run. Each text is one line, and everything has a bounded length."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings

from flowstudio.core.values import Value
from flowstudio.projects.flows import load
from flowstudio.scenarios.models import RunState, ScenarioRun
from flowstudio.scenarios.state import outcomes_of

_STEPS, _WARNINGS = 50, 20


class ReportedStep(Value):
    number: int
    title: str
    type: str
    outcome: str
    message: str
    tries: int


class RunFacts(Value):
    """A webhook gets these as fields, so none may be named as one of Slack's is."""

    project: str
    project_name: str
    scenario: str
    scenario_id: str
    run: int
    outcome: str
    failure: str | None
    trigger: str
    cause: str
    author: str | None
    timezone: str
    scheduled_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    duration_seconds: float | None
    steps: list[ReportedStep]
    step_count: int
    warnings: list[str]
    warning_count: int
    url: str | None


def facts_of(run: ScenarioRun) -> RunFacts:
    project, outcomes = load(run.project).flow.settings, outcomes_of(run)
    zone, start, end = ZoneInfo(project.timezone), run.started_at, run.finished_at
    steps = [
        ReportedStep(
            number=number,
            title=_line(each.title, 150),
            type=each.type,
            outcome=each.state,
            message=_line(each.message, 300),
            tries=len(each.tries),
        )
        for number, each in enumerate(outcomes, 1)
    ]
    kept = sorted(steps, key=lambda each: each.outcome not in ("failed", "aborted"))[:_STEPS]
    warnings = [warning for each in outcomes for warning in each.warnings]
    path = f"/projects/{run.project.key}/scenarios/{run.scenario}/runs/{run.pk}"
    return RunFacts(
        project=run.project.key,
        project_name=_line(project.name, 200),
        scenario=run.name,
        scenario_id=run.scenario,
        run=run.pk,
        outcome=run.state,
        failure=None if run.state == RunState.DONE else _line(run.message, 1500),
        trigger=run.trigger,
        cause=_line(run.cause, 300),
        author=run.author and _line(run.author.username, 150),
        timezone=project.timezone,
        scheduled_at=run.scheduled_at.astimezone(zone),
        started_at=start and start.astimezone(zone),
        finished_at=end and end.astimezone(zone),
        duration_seconds=round((end - start).total_seconds(), 3) if start and end else None,
        steps=sorted(kept, key=lambda each: each.number),
        step_count=len(steps),
        warnings=[_line(each, 300) for each in warnings[:_WARNINGS]],
        warning_count=len(warnings),
        url=settings.PUBLIC_URL and settings.PUBLIC_URL + path,
    )


def _line(text: str, length: int) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text[: length * 4]).split())
    return line if len(line) <= length else f"{line[: length - 1]}…"
