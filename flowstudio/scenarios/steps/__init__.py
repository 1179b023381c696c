"""Doing each type of step.

A step gives its ending, or else has saved the run in the transaction of what it did. One that
waits is called again when the wait is over, and so is one whose worker died.
"""

from flowstudio.core.errors import NotFound
from flowstudio.core.references import pointers
from flowstudio.core.scenarios.steps import (
    BuildStep,
    CheckDataStep,
    CheckFlowStep,
    PropagateStep,
    RunScenarioStep,
    SetVariablesStep,
)
from flowstudio.projects.flows import load
from flowstudio.scenarios.progress import Ending, step_at
from flowstudio.scenarios.steps import building, calling, checking, propagating, variables
from flowstudio.scenarios.steps.attempt import Attempt


def perform(attempt: Attempt) -> Ending | None:
    run = attempt.run
    if run.job:
        return building.settle(attempt, run.job)
    if run.propagation:
        return propagating.go_on(attempt, run.propagation)
    if child := attempt.tries[-1].run:
        return calling.settle(run.children.get(pk=child))
    step, nodes = step_at(run, attempt.position), load(run.project).flow.nodes
    if gone := next((each for each in pointers(step) if each.node not in nodes), None):
        raise NotFound(f"A {gone.to.what} that it needs has been deleted since the run began.")
    match step:
        case CheckFlowStep():
            return checking.check_consistency(attempt, step)
        case CheckDataStep():
            return checking.check_data(attempt, step)
        case BuildStep():
            building.start(attempt, step)
        case PropagateStep():
            propagating.start(attempt, step)
        case SetVariablesStep():
            variables.assign(attempt, step)
        case RunScenarioStep():
            calling.start(attempt, step)
    return None
