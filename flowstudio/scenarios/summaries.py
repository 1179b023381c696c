"""Runs as the API, the websocket and the command line tell them."""

from datetime import datetime
from typing import Literal

from flowstudio.core.values import Value
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.outcomes import ReporterOutcome, StepOutcome, TriggerKind
from flowstudio.scenarios.queueing import lacks_worker


class ScenarioRunSummary(Value):
    id: int
    scenario: str
    """Its name when the run began."""
    scenario_id: str
    state: Literal["queued", "running", "done", "failed", "aborted"]
    message: str
    """The first failure, or who aborted it."""
    trigger: TriggerKind
    """`manual` is the browser, `api` a token, and `scenario` a step of the run `parent`."""
    cause: str
    author: str | None
    parent: int | None
    scheduled_at: datetime
    """The moment that keywords such as `PREVIOUS_DAY` count from."""
    total: int
    """Of its steps."""
    ended: int
    warnings: int
    """How many its steps gave."""
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None


class ScenarioRunReport(ScenarioRunSummary):
    steps: list[StepOutcome]
    reports: list[ReporterOutcome]
    reported_at: datetime | None
    no_worker: bool
    """Whether it stands still because no worker is alive. It goes on when one comes."""
    sequence: int
    """It is at least as new as the project's event of this number."""


_COPIED = (
    *("id", "state", "message", "trigger", "cause"),
    *("scheduled_at", "created_at", "started_at", "finished_at"),
)


def summarize_run(run: ScenarioRun) -> ScenarioRunSummary:
    return ScenarioRunSummary(
        **{field: getattr(run, field) for field in _COPIED},
        scenario=run.name,
        scenario_id=run.scenario,
        author=run.author.username if run.author else None,
        parent=run.parent_id,
        total=len(run.outcomes),
        ended=sum(each["state"] not in ("pending", "running", "pausing") for each in run.outcomes),
        warnings=sum(len(each["warnings"]) for each in run.outcomes),
    )


def report_run(run: ScenarioRun) -> ScenarioRunReport:
    """`run` was loaded with its project, and so its sequence is no newer than anything here."""
    return ScenarioRunReport(
        **dict(summarize_run(run)),
        steps=run.outcomes,
        reports=run.reports,
        reported_at=run.reported_at,
        no_worker=lacks_worker(run),
        sequence=run.project.sequence,
    )
