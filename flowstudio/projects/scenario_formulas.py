"""The formulas of scenarios, which only DuckDB can parse."""

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.scenarios.places import enabled_steps
from flowstudio.core.scenarios.steps import SetVariablesStep
from flowstudio.recipes.formulas import check_syntax
from flowstudio.recipes.sql_text import variables_in


def check_scenario_formulas(flow: Flow) -> None:
    """Whether they fit their datasets shows only when they run: schemas change."""
    for place in enabled_steps(flow):
        if not isinstance(place.step, SetVariablesStep):
            continue
        for index, each in enumerate(place.step.variables):
            if each.formula is None:
                continue
            field, earlier = f"variables.{index}.formula", place.step.variables[:index]
            place.check_variables(variables_in(each.formula) - {e.name for e in earlier}, field)
            try:
                check_syntax(each.formula, field)
            except Broken as error:
                raise place.refusal(field, error.message, error.line) from None
