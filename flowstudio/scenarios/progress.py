"""A run's transitions: it begins, its steps are tried one after the other, and it ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from pydantic import TypeAdapter

from flowstudio.core.scenarios.steps import ScenarioStep
from flowstudio.jobs.models import Propagation
from flowstudio.jobs.propagating import actions
from flowstudio.jobs.transitions import lease_end
from flowstudio.jobs.watcher import storable
from flowstudio.projects import events
from flowstudio.projects.flows import load
from flowstudio.scenarios.models import RunState, ScenarioRun
from flowstudio.scenarios.outcomes import StepOutcome, StepTry
from flowstudio.scenarios.queueing import ahead_of
from flowstudio.scenarios.state import IDLE, outcomes_of, save, snapshot, stored
from flowstudio.storage.readers.warnings import abridged

_STEP: TypeAdapter[ScenarioStep] = TypeAdapter(ScenarioStep)


@dataclass(frozen=True)
class Ending:
    """Of one try."""

    failed: bool
    message: str
    warnings: Sequence[str] = ()
    jobs: Sequence[int] = ()
    """Besides those that the try has noted."""
    final: bool = False
    """Whether no other try follows, as when someone stopped this one."""


def current(run: ScenarioRun) -> int | None:
    """The position of the step that has begun and not ended."""
    states = enumerate(each["state"] for each in run.outcomes)
    return next((n for n, state in states if state in ("running", "pausing")), None)


def step_at(run: ScenarioRun, position: int) -> ScenarioStep:
    return _STEP.validate_python(run.steps[position])


def begin(run: ScenarioRun) -> None:
    with transaction.atomic():
        flow = load(events.lock(run.project_id)).flow
        scenario = flow.scenarios.get(run.scenario)
        if scenario and not ahead_of(run.project_id, run.scenario, run.pk).exists():
            save(run, state=RunState.RUNNING, started_at=timezone.now(), **snapshot(flow, scenario))


def open_try(run: ScenarioRun) -> int | None:
    """Of the step that is pausing or next, with the lease. Without one left, the run ends."""
    outcomes, now = outcomes_of(run), timezone.now()
    failed = any(each.state == "failed" for each in outcomes)
    for position, outcome in enumerate(outcomes):
        if outcome.state not in ("pending", "pausing"):
            continue
        if reason := _why_skipped(step_at(run, position), failed):
            outcomes[position] = outcome.but(state="skipped", message=reason)
            continue
        tries = (*outcome.tries, StepTry(started_at=now))
        outcomes[position] = outcome.but(state="running", message="", tries=tries, retry_at=None)
        save(run, outcomes=stored(outcomes), wake_at=None, lease_until=lease_end(), lost_leases=0)
        return position
    state = RunState.FAILED if failed else RunState.DONE
    save(run, state=state, outcomes=stored(outcomes), finished_at=now)
    return None


def _why_skipped(step: ScenarioStep, failed: bool) -> str | None:
    if not step.enabled:
        return "It is turned off."
    if step.when == "success" and failed:
        return "An earlier step failed."
    if step.when == "failure" and not failed:
        return "No earlier step failed."
    return None


def wait(run: ScenarioRun, position: int, noted: dict[str, object], **awaited: object) -> None:
    """Gives up the lease until what the try has started is over. `noted` are the try's fields."""
    outcomes = outcomes_of(run)
    outcomes[position] = _with_last_try(outcomes[position], **noted)
    save(run, outcomes=stored(outcomes), lease_until=None, **awaited)


def end_try(run: ScenarioRun, position: int, ending: Ending) -> None:
    outcomes, now, message = outcomes_of(run), timezone.now(), storable(ending.message)
    outcome, state = outcomes[position], "failed" if ending.failed else "done"
    jobs = (*outcome.tries[-1].jobs, *ending.jobs)
    outcome = _with_last_try(outcome, state=state, message=message, finished_at=now, jobs=jobs)
    warnings = tuple(map(storable, abridged(ending.warnings)))
    outcome = outcome.but(state=state, message=message, warnings=warnings)
    fields: dict[str, object] = {**IDLE}
    if ending.failed and not ending.final and len(outcome.tries) <= outcome.retries:
        fields["wake_at"] = now + timedelta(seconds=step_at(run, position).retry_seconds)
        outcome = outcome.but(state="pausing", retry_at=fields["wake_at"])
    elif ending.failed:
        fields["message"] = run.message or f"{outcome.title}: {message}"
    outcomes[position] = outcome
    with transaction.atomic():
        if run.propagation:
            actions.stop(run.propagation, Propagation.State.CLOSED)
        save(run, outcomes=stored(outcomes), **fields)


def _with_last_try(outcome: StepOutcome, **fields: object) -> StepOutcome:
    return outcome.but(tries=(*outcome.tries[:-1], outcome.tries[-1].but(**fields)))
