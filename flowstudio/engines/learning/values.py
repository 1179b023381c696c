"""SQL that turns columns into what a model takes: finite numbers, and categories as text."""

from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column
from flowstudio.recipes.base import Task
from flowstudio.recipes.train import Treatment

TARGET = "target"
_DATE_PARTS = ("epoch", "month", "isodow", "hour")
_LARGEST = "1e100"
"""Sums of squares of anything smaller stay finite."""


def part_names(position: int, treatment: Treatment) -> list[str]:
    """The columns that stand for one feature. The first is null where it is missing."""
    return [f"f{position}_{n}" for n in range(len(_DATE_PARTS) if treatment == "date" else 1)]


def target_treatment(task: Task) -> Treatment:
    return "number" if task == "regression" else "category"


def feature_sql(position: int, given: Column, learnt: Column, treatment: Treatment) -> str:
    pairs = zip(_parts(given, learnt, treatment), part_names(position, treatment), strict=True)
    return ", ".join(f"{part} AS {name}" for part, name in pairs)


def target_sql(given: Column, learnt: Column, task: Task) -> str:
    return f"{_parts(given, learnt, target_treatment(task))[0]} AS {TARGET}"


def converted(given: Column, learnt: Column, treatment: Treatment) -> str:
    """The value as the model knew the column, or null if it has no such form."""
    value, kind = quote_name(given.name), learnt.parsed_type
    if given.type == learnt.type:
        return value
    wanted = "DOUBLE" if kind.numeric and treatment == "number" else kind.sql()
    return f"TRY_CAST({value} AS {wanted})"


def _parts(given: Column, learnt: Column, treatment: Treatment) -> list[str]:
    value, kind = converted(given, learnt, treatment), learnt.parsed_type.kind
    if treatment == "number":
        number = f"epoch({value})" if kind == "time" else f"TRY_CAST({value} AS DOUBLE)"
        return [f"CASE WHEN abs({number}) < {_LARGEST} THEN {number} END"]
    # In UTC, so that a model means the same under any time zone.
    moment = f"CASE WHEN isfinite({value}) THEN make_timestamp(epoch_us({value})) END"
    if treatment == "date":
        return [f"{part}({moment})::DOUBLE" for part in _DATE_PARTS]
    if kind == "timestamptz":
        return [f"({moment})::VARCHAR || '+00'"]
    if kind == "float":
        return [f"CASE WHEN isfinite({value}) THEN ({value} + 0)::VARCHAR END"]
    if learnt.parsed_type.numeric and given.type != learnt.type:
        # A cast rounds, and 1.5 is not the category 2.
        own = quote_name(given.name)
        exact = f"{value}::DOUBLE = TRY_CAST({own} AS DOUBLE)"
        return [f"CASE WHEN {exact} THEN {value}::VARCHAR ELSE {own}::VARCHAR END"]
    return [f"{value}::VARCHAR"]
