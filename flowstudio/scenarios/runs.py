"""Asking for a run of a scenario, and aborting one."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from flowstudio.accounts.models import User
from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Scenario
from flowstudio.jobs import transitions
from flowstudio.jobs.models import Propagation
from flowstudio.jobs.propagating import actions
from flowstudio.projects import events
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.scenarios.models import ACTIVE, RunState, ScenarioRun
from flowstudio.scenarios.outcomes import StepOutcome, TriggerKind
from flowstudio.scenarios.state import IDLE, announce, outcomes_of, save, snapshot, stored

_YEARS = range(1900, 9000)


def moment_in(flow: Flow, given: datetime | None) -> datetime | None:
    """A time that a user gave. Without an offset, it is of the project's time zone."""
    if given is None:
        return None
    if given.year not in _YEARS:
        raise Refused(f"The year must be from {_YEARS[0]} to {_YEARS[-1]}.", field="as_of")
    aware = given if given.tzinfo else given.replace(tzinfo=ZoneInfo(flow.settings.timezone))
    return aware.astimezone(UTC)


def request_run(
    project: Project,
    scenario: Scenario,
    *,
    trigger: TriggerKind,
    author: User | None = None,
    scheduled_at: datetime | None = None,
    cause: str = "",
    parent: ScenarioRun | None = None,
) -> ScenarioRun:
    """Queues it behind the scenario's other runs, in the caller's transaction if there is one.

    Whoever then dispatches it, or watches the database, gets it running.
    """
    with transaction.atomic():
        locked = events.lock(project.pk)
        flow = load(locked).flow
        if scenario.id not in flow.scenarios:
            raise NotFound(f"The scenario {scenario.name} was deleted.")
        run = ScenarioRun.objects.create(
            project=locked,
            scenario=scenario.id,
            trigger=trigger,
            cause=cause,
            author=author,
            parent=parent,
            scheduled_at=scheduled_at or timezone.now(),
            **snapshot(flow, flow.scenarios[scenario.id]),
        )
        announce(locked, run)
    return run


def abort_run(run: ScenarioRun, by: str) -> None:
    """At once, with its job, its propagation or its child. One that has ended stays as it is."""
    with transaction.atomic():
        events.lock(run.project_id)
        active = ScenarioRun.objects.filter(state__in=ACTIVE).select_related("author")
        current = active.filter(pk=run.pk).first()
        while current:
            _abort(current, by)
            current = active.filter(parent=current).first()


def _abort(run: ScenarioRun, by: str) -> None:
    if run.job:
        transitions.abort(run.job, by)
    if run.propagation:
        actions.stop(run.propagation, Propagation.State.CLOSED, by=by)
    now = timezone.now()
    save(
        run,
        state=RunState.ABORTED,
        message=f"Aborted by {by}",
        outcomes=stored([_aborted(each, now) for each in outcomes_of(run)]),
        finished_at=now,
        **IDLE,
    )


def _aborted(outcome: StepOutcome, now: datetime) -> StepOutcome:
    if outcome.state == "pending":
        return outcome.but(state="skipped", message="The run was aborted.")
    if outcome.state not in ("running", "pausing"):
        return outcome
    tries = tuple(
        each.but(state="aborted", finished_at=now) if each.state == "running" else each
        for each in outcome.tries
    )
    return outcome.but(state="aborted", tries=tries, retry_at=None)
