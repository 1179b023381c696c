"""Whether the partition specs and periods of steps could ever be resolved."""

from datetime import UTC, datetime

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.periods import Clock
from flowstudio.core.partitions.specs import parse_spec, period_named, variables_in
from flowstudio.core.scenarios.places import Place, enabled_steps
from flowstudio.core.scenarios.steps import BuildStep, CheckDataStep, ScenarioStep, SetVariablesStep

# So late that a range from any real day up to a keyword does not end before it starts.
_SOME_TIME = Clock("UTC", datetime(5000, 6, 15, tzinfo=UTC))


def check_variables_and_periods(flow: Flow) -> None:
    for place in enabled_steps(flow):
        place.check_variables(variables_in(_spec_of(place.step) or ""), "partitions")
        assigned = place.step.variables if isinstance(place.step, SetVariablesStep) else ()
        for index, each in enumerate(assigned):
            try:
                if each.period is not None:
                    period_named(each.period, _SOME_TIME)
            except Refused as error:
                raise place.refusal(f"variables.{index}.period", error.message) from None


def check_edited_specs(flow: Flow, before: Flow | None) -> None:
    """An edit of a step must fit the dimensions. An edit of those may leave the step to fail."""
    for place in enabled_steps(flow):
        old = before.scenarios.get(place.scenario.id) if before else None
        if (spec := _spec_of(place.step)) is not None and not (old and place.step in old.steps):
            for piece in ids.split(spec, ","):
                if not variables_in(piece):
                    _check_piece(flow, place, piece)


def _spec_of(step: ScenarioStep) -> str | None:
    return getattr(step, "partitions", None)


def _check_piece(flow: Flow, place: Place, piece: str) -> None:
    """It must suit at least one of the items that it may be meant for."""
    problems = []
    for dimensions in dict.fromkeys(each.dimensions for each in _candidates(flow, place.step)):
        try:
            if dimensions:
                parse_spec(piece, dimensions, {}, _SOME_TIME)
                return
        except Refused as error:
            # A range from a keyword up to a fixed day depends on when it runs.
            if "ends before it starts" in error.message and "_" in piece:
                return
            problems.append(error.message)
    if problems:
        raise place.refusal("partitions", problems[0])


def _candidates(flow: Flow, step: ScenarioStep) -> list[Item]:
    named: tuple[str, ...] = ()
    if isinstance(step, BuildStep) and step.mode in ("only", "upstream", "upstream-all"):
        named = step.targets
    elif isinstance(step, CheckDataStep):
        named = step.datasets
    keys = [key for n in named for key in (flow.recipes[n].outputs if n in flow.recipes else [n])]
    return [flow.items[key] for key in keys or flow.items]
