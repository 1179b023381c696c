"""What must hold of a Flow's scenarios."""

from graphlib import CycleError, TopologicalSorter

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.scenarios.places import calls_in
from flowstudio.core.scenarios.specs import check_variables_and_periods


def check_scenarios(flow: Flow) -> None:
    """All that they point to exists."""
    _check_calls(flow)
    check_variables_and_periods(flow)


def _check_calls(flow: Flow) -> None:
    try:
        TopologicalSorter(calls_in(flow)).prepare()
    except CycleError as error:
        cycle = [flow.scenarios[key] for key in reversed(error.args[1])]
        position = [getattr(each, "scenario", None) for each in cycle[0].steps].index(cycle[1].id)
        raise Refused(
            f"A scenario cannot run itself: {' → '.join(each.name for each in cycle)}.",
            node=cycle[0].id,
            field=f"steps.{position}.scenario",
        ) from None
