"""A step in a few words."""

from collections.abc import Sequence

from flowstudio.core.flow import Flow
from flowstudio.core.scenarios.steps import (
    BuildStep,
    CheckDataStep,
    CheckFlowStep,
    PropagateStep,
    RunScenarioStep,
    ScenarioStep,
    SetVariablesStep,
)


def title_of(flow: Flow, step: ScenarioStep) -> str:
    spec = getattr(step, "partitions", None)
    return step.title or _action(flow, step) + (f" for {spec}" if spec else "")


def _action(flow: Flow, step: ScenarioStep) -> str:
    def named(*keys: str) -> str:
        return _listed([flow.nodes[key].name for key in keys])

    match step:
        case BuildStep(all=True):
            return f"Build all in {flow.zones[step.zone].label}" if step.zone else "Build all"
        case BuildStep(mode="downstream" | "outputs" | "outputs-all"):
            return f"Build downstream of {named(*step.targets)}"
        case BuildStep():
            return f"Build {named(*step.targets)}"
        case CheckFlowStep():
            scope = named(*step.nodes, *filter(None, [step.zone])) or "the Flow"
            return f"Check the consistency of {scope}"
        case PropagateStep():
            return f"Propagate schema from {named(step.node)}"
        case CheckDataStep():
            return f"Check the data of {named(*step.datasets)}" if step.datasets else "Check data"
        case SetVariablesStep():
            return f"Set {_listed([each.name for each in step.variables])}"
        case RunScenarioStep():
            return f"Run {named(step.scenario)}"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
