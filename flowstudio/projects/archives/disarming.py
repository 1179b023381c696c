"""Turning off, in a copy of a project, all that acts outside it."""

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Scenario
from flowstudio.projects.archives.layout import ArchivedRecord
from flowstudio.recipes import logic_of, settings_of


class Disarmed:
    """Every import and every duplicate stores `flow`, and never the Flow that it was given.

    So whatever else comes to act by itself is to be turned off here.
    """

    def __init__(self, armed: Flow) -> None:
        self.recipes = [
            recipe.but(settings=safe.plain())
            for recipe in armed.recipes.values()
            if (safe := settings_of(recipe).disarmed()) != settings_of(recipe)
        ]
        self.scenarios = [
            quiet for each in armed.scenarios.values() if (quiet := _quiet(each)) != each
        ]
        self.flow = armed.with_nodes([*self.recipes, *self.scenarios])
        self._fingerprints = {}
        for each in self.recipes:
            before, after = logic_of(armed, armed.recipes[each.id]), logic_of(self.flow, each)
            for output in each.outputs:
                self._fingerprints[output, before.fingerprint] = after.fingerprint

    def record(self, item: str, record: ArchivedRecord) -> ArchivedRecord:
        """A disarmed recipe gives the same data, so what it had built stays up to date."""
        return record.but(recipe=self._fingerprints.get((item, record.recipe), record.recipe))


def _quiet(scenario: Scenario) -> Scenario:
    return scenario.but(
        active=scenario.active and not scenario.triggers,
        reporters=tuple(each.but(enabled=False) for each in scenario.reporters),
    )
