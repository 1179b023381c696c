"""A Flow's steps, each with where it stands and the variables that it can count on."""

from collections.abc import Iterable, Iterator
from graphlib import TopologicalSorter
from typing import NamedTuple

from flowstudio.core.errors import Refused, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Scenario
from flowstudio.core.scenarios.steps import RunScenarioStep, ScenarioStep, SetVariablesStep


class Place(NamedTuple):
    scenario: Scenario
    position: int
    step: ScenarioStep
    variables: frozenset[str]
    """The project's, and those set before it: by its scenario, by those called, or by a caller."""

    def refusal(self, field: str, problem: str, line: int | None = None) -> Refused:
        return Refused(
            f"Step {self.position + 1} of the scenario {self.scenario.name}: {problem}",
            node=self.scenario.id,
            field=f"steps.{self.position}.{field}",
            line=line,
        )

    def check_variables(self, used: Iterable[str], field: str) -> None:
        for name in sorted({*used} - self.variables):
            hint = suggestion(name, self.variables) or " Add it to the project's variables first."
            raise self.refusal(field, f"The variable {name} is not defined by then.{hint}")


def calls_in(flow: Flow) -> dict[str, list[str]]:
    return {
        key: [step.scenario for step in each.steps if isinstance(step, RunScenarioStep)]
        for key, each in flow.scenarios.items()
    }


def enabled_steps(flow: Flow) -> Iterator[Place]:
    """The calls have no cycle."""
    called_first = [*TopologicalSorter(calls_in(flow)).static_order()]
    sets: dict[str, set[str]] = {}

    def set_by(step: ScenarioStep) -> set[str]:
        if isinstance(step, SetVariablesStep):
            return {each.name for each in step.variables}
        return sets[step.scenario] if isinstance(step, RunScenarioStep) else set()

    for key in called_first:
        steps = (step for step in flow.scenarios[key].steps if step.enabled)
        sets[key] = {name for step in steps for name in set_by(step)}
    given = dict.fromkeys(called_first, frozenset(flow.settings.variables))
    for key in reversed(called_first):
        scenario, known = flow.scenarios[key], given[key]
        for position, step in enumerate(scenario.steps):
            if step.enabled:
                yield Place(scenario, position, step, known)
                if isinstance(step, RunScenarioStep):
                    given[step.scenario] |= known
                known |= set_by(step)
