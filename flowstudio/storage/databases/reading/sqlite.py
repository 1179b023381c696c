"""SQLite, in which each value has a type of its own, and dates are text."""

from contextlib import suppress
from datetime import timedelta

from flowstudio.core.partitions.periods import EXAMPLES
from flowstudio.core.statements import Bound, Statement
from flowstudio.storage.databases.reading.relation import Key, Relation, bounds, joined
from flowstudio.storage.databases.reading.values import converter


class SqliteRelation(Relation):
    dates_as_text = True

    def grouping(self, key: Key) -> tuple[str, list[str]]:
        column, kind = key.field.sql, key.declared.kind
        groups = [f"{column} COLLATE BINARY"]
        if key.period and kind == "timestamptz":
            groups = [f"substr({column}, 1, 16)", f"substr({column}, -6)"]
        elif key.period and kind in ("date", "timestamp"):
            groups = [f"substr({column}, 1, {max(5, len(EXAMPLES[key.period]))})"]
        return f"min({column})", [*groups, f"typeof({column})"]

    def condition(self, key: Key, value: str) -> Statement | None:
        column, kind = key.field.sql, key.declared.kind
        if kind == "timestamptz" and key.period:
            start, end = bounds(key.period, value, self.timezone, zoned=False)
            # The text may be in any zone, and two zones are at most 32 hours apart.
            with suppress(OverflowError):
                if start and end:
                    margin = timedelta(hours=32)
                    return _between(
                        column, f"{(start - margin).date()}", f"{(end + margin).date()}"
                    )
            return None
        if kind == "date" or (key.period and kind in ("timestamp", "string")):
            # A bare year would be taken for a number, in a column that was declared as a date.
            start_of_text = value[:10] if len(value) > 4 else f"{value}-"
            tests = [_between(column, start_of_text, start_of_text)]
            if kind == "string":
                tests += [
                    _among(column, value),
                    _between(column, start_of_text, start_of_text, True),
                ]
            return joined(" OR ", tests)
        if kind == "boolean":
            number = int(bool(converter(key.declared)(value)))
            return joined(" OR ", [_among(column, value), _among(column, str(number))])
        return _among(column, value) if kind in ("string", "integer") else None


def _between(column: str, first: str, last: str, as_bytes: bool = False) -> Statement:
    """For all that starts with one of these texts, or lies between them."""
    ends = [each.encode() if as_bytes else each for each in (first, f"{last}~")]
    return [f"{column} >= ", Bound(ends[0]), f" AND {column} < ", Bound(ends[1])]


def _among(column: str, text: str) -> Statement:
    """For each value that reads as this text, whatever its own type."""
    parts: Statement = [f"{column} IN (", Bound(text), ", ", Bound(text.encode())]
    for number in (int, float):
        with suppress(ValueError):
            if abs(value := number(text)) < 2**63 or number is float:
                parts += [", ", Bound(value)]
    return [*parts, ")"]
