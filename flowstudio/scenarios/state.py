"""Saving a run's row. Each transition is one transaction and one event."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Scenario
from flowstudio.core.scenarios.titles import title_of
from flowstudio.projects import events
from flowstudio.projects.models import Project
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.outcomes import StepOutcome
from flowstudio.scenarios.summaries import summarize_run

IDLE = dict.fromkeys(("job", "propagation", "wake_at", "lease_until"))
"""The fields of a run that waits for nothing, and that nobody is busy with."""


class Overtaken(Exception):
    """The run has moved on: it was aborted, or another worker took its step."""


def save(run: ScenarioRun, **fields: object) -> None:
    """Raises `Overtaken` if another save came first."""
    fields |= {"turn": run.turn + 1, "sent_at": None}
    with transaction.atomic():
        locked = events.lock(run.project_id)
        if not ScenarioRun.objects.filter(pk=run.pk, turn=run.turn).update(**fields):
            raise Overtaken
        for name, value in fields.items():
            setattr(run, name, value)
        if fields.keys() & {"state", "outcomes"}:
            announce(locked, run)


def announce(locked: Project, run: ScenarioRun) -> None:
    events.announce(locked, {"type": "scenario", "run": summarize_run(run).plain()})


def snapshot(flow: Flow, scenario: Scenario) -> dict[str, object]:
    """The fields of a run that come from its scenario."""
    outcomes = [
        StepOutcome(type=each.type, title=title_of(flow, each), retries=each.retries)
        for each in scenario.steps
    ]
    return {
        "name": scenario.name,
        "steps": [each.plain() for each in scenario.steps],
        "reporters": [each.plain() for each in scenario.reporters],
        "outcomes": stored(outcomes),
    }


def outcomes_of(run: ScenarioRun) -> list[StepOutcome]:
    return [StepOutcome(**each) for each in run.outcomes]


def stored(outcomes: Sequence[StepOutcome]) -> list[dict[str, Any]]:
    return [each.plain() for each in outcomes]
