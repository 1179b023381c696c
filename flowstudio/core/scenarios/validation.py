"""What must hold of a Flow's scenarios."""

from graphlib import CycleError, TopologicalSorter

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Scenario
from flowstudio.core.scenarios.places import calls_in
from flowstudio.core.scenarios.schedules import check_cron
from flowstudio.core.scenarios.specs import check_variables_and_periods
from flowstudio.core.scenarios.triggers import ScheduleTrigger
from flowstudio.core.sources import SqlSource


def check_scenarios(flow: Flow) -> None:
    """All that they point to exists."""
    _check_calls(flow)
    check_variables_and_periods(flow)
    for scenario in flow.scenarios.values():
        _check_triggers(flow, scenario)


def _check_triggers(flow: Flow, scenario: Scenario) -> None:
    for place, trigger in enumerate(scenario.triggers):
        at = f"triggers.{place}"
        if isinstance(trigger, ScheduleTrigger):
            check_cron(trigger.cron, node=scenario.id, field=f"{at}.cron", of=scenario.name)
            continue
        for index, item in enumerate(flow.items[key] for key in trigger.sources):
            if item.source is None:
                problem = "which is not a source. Watch the sources that it is built from"
            elif isinstance(item.source, SqlSource) and not item.source.probe:
                problem = (
                    "since only a probe tells when a database has changed. Give the dataset one, "
                    "such as SELECT max(updated_at), count(*) FROM orders, or use a schedule"
                )
            else:
                continue
            raise Refused(
                f"The scenario {scenario.name} cannot watch {item.name}, {problem}.",
                node=scenario.id,
                field=f"{at}.sources.{index}",
            )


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
