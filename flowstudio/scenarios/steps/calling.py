from django.db import transaction

from flowstudio.core.errors import Refused
from flowstudio.core.scenarios.steps import RunScenarioStep
from flowstudio.projects import events
from flowstudio.projects.flows import load
from flowstudio.scenarios import progress
from flowstudio.scenarios.models import RunState, ScenarioRun
from flowstudio.scenarios.progress import Ending
from flowstudio.scenarios.queueing import awaited_by
from flowstudio.scenarios.runs import request_run
from flowstudio.scenarios.state import outcomes_of
from flowstudio.scenarios.steps.attempt import Attempt


def start(attempt: Attempt, step: RunScenarioStep) -> None:
    """No Flow has a cycle of calls, but runs that began at different revisions could make one."""
    run = attempt.run
    with transaction.atomic():
        locked = events.lock(run.project_id)
        called = load(locked).flow.find_scenario(step.scenario)
        if run in (chain := [*awaited_by(locked.pk, called.id)]):
            raise Refused(
                f"Run {chain[0].pk} of {called.name} is waiting for this run, so neither could "
                "end. The scenarios were edited while they ran."
            )
        child = request_run(
            locked,
            called,
            trigger="scenario",
            author=run.author,
            scheduled_at=run.scheduled_at,
            cause=f"Run {run.pk} of {run.name}",
            parent=run,
        )
        progress.wait(run, attempt.position, {"run": child.pk})


def settle(child: ScenarioRun) -> Ending:
    warnings = [f"{child.name}: {text}" for each in outcomes_of(child) for text in each.warnings]
    if child.state == RunState.ABORTED:
        return Ending(True, f"{child}: {child.message}.", warnings, final=True)
    if child.state == RunState.FAILED:
        return Ending(True, f"{child} failed. {child.message}", warnings)
    return Ending(False, f"{child} succeeded.", warnings)
