import math
from decimal import Decimal

from flowstudio.core.errors import Broken, DataError, Refused, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.names import Scalar
from flowstudio.core.partitions.periods import Clock
from flowstudio.core.partitions.specs import period_named
from flowstudio.core.quoting import quote_name
from flowstudio.core.scenarios.steps import Assignment, SetVariablesStep
from flowstudio.core.schema import Schema
from flowstudio.core.storable import legible
from flowstudio.core.variables import as_text
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.errors import reporting_data_errors
from flowstudio.engines.queries import bind, define_tables, empty_table
from flowstudio.projects.editing import change_flow
from flowstudio.projects.flows import Loaded
from flowstudio.projects.history import SUMMARY_LENGTH
from flowstudio.projects.models import Change
from flowstudio.projects.origins import Occasion
from flowstudio.projects.reading import read_named
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.formulas import group_formula
from flowstudio.recipes.sql_text import variables_in
from flowstudio.scenarios import progress
from flowstudio.scenarios.progress import Ending
from flowstudio.scenarios.steps.attempt import Attempt

_LONGEST_TEXT = 10_000
_AS_TEXT = ("date", "time", "timestamp", "timestamptz")


def assign(attempt: Attempt, step: SetVariablesStep) -> None:
    """All or none, as one change that no undo takes back. Each sees those before it."""
    run = attempt.run
    values: dict[str, Scalar] = {}
    warnings: list[str] = []
    for each in step.variables:
        try:
            values[each.name] = _value(attempt, _with(attempt.flow, values), each, warnings)
        except UserError as error:
            raise DataError(f"{each.name}: {error.message}") from None

    def edit(current: Loaded) -> Flow:
        return _with(current.flow, values)

    def along(change: Change | None) -> None:
        said = ", ".join(f"{name} = {_shown(value)}" for name, value in values.items())
        progress.end_try(run, attempt.position, Ending(False, said, warnings))

    summary = f"Set {', '.join(values)} in run {run.pk} of the scenario {run.name}"
    change_flow(
        run.project,
        run.author,
        summary[:SUMMARY_LENGTH],
        edit,
        Change.Status.FINAL,
        scenario=run.name,
        along=along,
    )


def _with(flow: Flow, values: dict[str, Scalar]) -> Flow:
    return Flow(flow.settings.but(variables=flow.settings.variables | values), flow.nodes)


def _shown(value: Scalar) -> str:
    return as_text(value) or "(empty)"


def _value(attempt: Attempt, flow: Flow, wanted: Assignment, warnings: list[str]) -> Scalar:
    if wanted.period is not None:
        return period_named(wanted.period, Clock(flow.settings.timezone, attempt.run.scheduled_at))
    if wanted.dataset is None or wanted.formula is None:
        return wanted.value
    if unknown := sorted(variables_in(wanted.formula) - flow.settings.variables.keys()):
        raise Refused(f"The project has no variable {unknown[0]}.")
    project, item = attempt.run.project, flow.find_dataset(wanted.dataset)
    reading = read_named(project, flow, item, None, Occasion("fresh", attempt.control))
    warnings += reading.warnings
    with (
        open_cursor(project.sandbox, flow.settings.timezone) as cursor,
        attempt.control.watching(cursor),
    ):

        def schema_of(query: str, table: Table) -> Schema:
            define_tables(cursor, {table.name: empty_table(table.columns)})
            return bind(cursor, query)

        context = Context(
            (Table(item.name, reading.schema),), flow.settings.variables, 1, schema_of
        )
        selected = _selected(wanted.formula, context)
        query = f"SELECT {selected} FROM ({reading.query}) AS {quote_name('/formula')} GROUP BY ()"
        with reporting_data_errors():
            [(found,)] = cursor.execute(query).fetchall()
    return _as_scalar(found)


def _selected(formula: str, context: Context) -> str:
    try:
        tree, kind = group_formula(formula, context.tables[0], (), context, "formula")
    except Broken as error:
        if "GROUP BY" in error.message:
            raise Broken(
                "The formula must give one value for all rows, as max(day) does."
            ) from None
        raise
    if kind.parts or kind.kind == "binary":
        raise Broken(f"The formula is of type {kind}, which a variable cannot hold.")
    return f"{trees.render(tree)}{'::VARCHAR' if kind.kind in _AS_TEXT else ''}"


def _as_scalar(found: Scalar | Decimal) -> Scalar:
    if isinstance(found, Decimal):
        return float(found)
    if isinstance(found, float) and not math.isfinite(found):
        raise DataError(f"The formula gives {found}, which a variable cannot hold.")
    if isinstance(found, str) and (len(found) > _LONGEST_TEXT or legible(found) != found):
        raise DataError(
            f"The formula must give plain text of at most {_LONGEST_TEXT:,} characters."
        )
    return found
