"""What must hold of a Flow's scenarios."""

from graphlib import CycleError, TopologicalSorter

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.scenarios.steps import RunScenarioStep


def check_scenarios(flow: Flow) -> None:
    """All that they point to exists."""
    _check_calls(flow)


def _check_calls(flow: Flow) -> None:
    called = {
        key: [step.scenario for step in each.steps if isinstance(step, RunScenarioStep)]
        for key, each in flow.scenarios.items()
    }
    try:
        TopologicalSorter(called).prepare()
    except CycleError as error:
        cycle = [flow.scenarios[key] for key in reversed(error.args[1])]
        raise Refused(
            f"A scenario cannot run itself: {' → '.join(each.name for each in cycle)}.",
            node=cycle[0].id,
            field="steps",
        ) from None
