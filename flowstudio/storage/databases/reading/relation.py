"""A table or a query in any database that SQLAlchemy knows. Subclasses use what one offers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from zoneinfo import ZoneInfo

from flowstudio.core.errors import DataError
from flowstudio.core.limits import check_columns
from flowstudio.core.partitions.periods import Period, first_hour, ordinal_of
from flowstudio.core.sources import SqlSource
from flowstudio.core.statements import Bound, Statement, statement_of
from flowstudio.core.types import Type
from flowstudio.storage.databases.reading.observing import Finding, Observer
from flowstudio.storage.databases.reading.values import converter
from flowstudio.storage.readers.names import distinct_names

if TYPE_CHECKING:
    from sqlalchemy import Connection, CursorResult

Batch = list[Sequence[Any]]
"""Some rows, column by column."""

_BATCH_BYTES = 16_000_000
_MARKS = {"qmark": "?", "format": "%s", "pyformat": "%(p{})s", "named": ":p{}", "numeric": ":{}"}
_BY_CLASS = {
    **{int: "integer", float: "float", Decimal: "float", bool: "boolean", bytes: "binary"},
    **{date: "date", datetime: "timestamp", time: "time"},
}


@dataclass(frozen=True)
class Field:
    name: str
    sql: str
    type: Type | None = None
    """What all its values fit, where the database guarantees that."""


class Key(NamedTuple):
    """What one dimension goes by."""

    field: Field
    declared: Type
    period: Period | None


@dataclass
class Relation:
    connection: "Connection"
    source: SqlSource
    variables: Mapping[str, object]
    timezone: str
    check: Callable[[], None]

    dates_as_text = False

    def quoted(self, name: str) -> str:
        marks = self.connection.dialect.identifier_preparer
        closing = marks.final_quote
        return f"{marks.initial_quote}{name.replace(closing, closing * 2)}{closing}"

    def written(self, query: str, more: Mapping[str, object] | None = None) -> Statement:
        """A user's query."""
        return statement_of(query, self.connection.dialect.name, {**self.variables, **(more or {})})

    def run(self, statement: Statement, *, streamed: bool = False) -> "CursorResult[Any]":
        # Not through SQLAlchemy's compiler, which finds parameters inside quoted text.
        style = self.connection.dialect.paramstyle
        text, values = "", dict[str, object]()
        for part in statement:
            if isinstance(part, Bound):
                text += _MARKS.get(style, "${}").format(len(values) + 1)
                values[f"p{len(values) + 1}"] = part.value
            else:
                text += part.replace("%", "%%") if style.endswith("format") else part
        self.check()
        return self.connection.exec_driver_sql(
            text,
            values if style in ("pyformat", "named") else tuple(values.values()),
            {"stream_results": streamed},
        )

    @cached_property
    def _named(self) -> Statement:
        """For a FROM clause, before the alias."""
        if self.source.query:
            return ["(", *self.written(self.source.query), "\n)"]
        dialect = self.connection.dialect
        names = [each for each in (self.source.namespace, self.source.table) if each]
        if dialect.requires_name_normalize:
            names = [*map(dialect.denormalize_name, names)]
        return [".".join(map(self.quoted, names))]

    def _alias(self) -> str:
        return "q"

    def select(self, values: Sequence[str], where: Statement | None = None) -> Statement:
        statement = [f"SELECT {', '.join(values)} FROM ", *self._named, f" {self._alias()}"]
        return [*statement, " WHERE ", *where] if where else statement

    @cached_property
    def fields(self) -> list[Field]:
        with self.run(["SELECT * FROM ", *self._named, " q WHERE 1 = 0"]) as result:
            names = [each[0] for each in result.cursor.description or ()]
            if not names:
                raise DataError("It has no columns.")
            check_columns("It", len(names))
            return self._fields(names, result.cursor)

    def _fields(self, names: Sequence[str], cursor: Any) -> list[Field]:
        pairs = zip(distinct_names(names), names, strict=True)
        return [Field(name, f"q.{self.quoted(own)}") for name, own in pairs]

    @contextmanager
    def batches(self, statement: Statement, most: int | None = None) -> Iterator[Iterator[Batch]]:
        """Sized by the rows so far, so that wide rows take no more memory than narrow ones."""

        def fetch(result: "CursorResult[Any]") -> Iterator[Batch]:
            size, left = 16, float("inf") if most is None else most
            while left and (rows := result.fetchmany(int(min(size, left)))):
                self.check()
                yield [*zip(*rows, strict=True)]
                some = rows[:: len(rows) // 64 + 1]
                width = sum(_size(value) for row in some for value in row) // len(some)
                size, left = max(1, min(size * 4, _BATCH_BYTES // width)), left - len(rows)

        with self.run(statement, streamed=True) as result:
            yield fetch(result)

    def findings(self, fields: Sequence[Field], most: int | None) -> list[Finding]:
        declared = self._declared_types()
        observers = [Observer(declared.get(each.name), self.dates_as_text) for each in fields]
        with self.batches(self.select([each.sql for each in fields]), most) as batches:
            for batch in batches:
                for observer, values in zip(observers, batch, strict=True):
                    observer.take(values)
        return [each.finding() for each in observers]

    def _declared_types(self) -> dict[str, Type]:
        from sqlalchemy import inspect
        from sqlalchemy.exc import NoSuchTableError

        found = {}
        with suppress(NoSuchTableError, NotImplementedError):
            table, namespace = self.source.table, self.source.namespace
            for column in inspect(self.connection).get_columns(table, namespace) if table else ():
                with suppress(NotImplementedError):
                    found[column["name"]] = _type_of(column["type"])
        return found

    def grouping(self, key: Key) -> tuple[str, list[str]] | None:
        """SQL for one value of a group, and for what makes groups, each within one partition.

        None if the database may take values for equal that are not, as by ignoring letter case.
        """
        return None if key.declared.kind == "string" else (key.field.sql, [key.field.sql])

    def condition(self, key: Key, value: str) -> Statement | None:
        """It holds for all rows of a partition, and perhaps for more. None if none is known."""
        kind, column = key.declared.kind, key.field.sql
        if kind in ("date", "timestamp", "timestamptz"):
            return self._within(key, value)
        if kind == "string" and key.period:
            return [f"{column} LIKE ", Bound(f"{value[:10]}%")]
        if kind in ("string", "integer"):
            return [f"{column} = ", Bound(converter(key.declared)(value))]
        return None

    def _within(self, key: Key, value: str) -> Statement | None:
        kind = key.declared.kind
        if not key.period and kind != "date":
            return None
        start, end = bounds(key.period or "day", value, self.timezone, kind == "timestamptz")
        tests: list[Statement] = [
            [f"{key.field.sql} {sign} ", Bound(moment.date() if kind == "date" else moment)]
            for sign, moment in ((">=", start), ("<", end))
            if moment
        ]
        return joined(" AND ", tests)


def joined(word: str, statements: Sequence[Statement]) -> Statement:
    return [part for each in statements for part in (word, "(", *each, ")")][1:]


def bounds(
    period: Period, value: str, timezone: str, zoned: bool
) -> tuple[datetime | None, datetime | None]:
    """A period's start and end. Where clocks go back, both readings of an end are covered."""

    def at(ordinal: int, outer: Callable[..., datetime]) -> datetime | None:
        day, hour = divmod(first_hour(period, ordinal), 24)
        if not 1 < day < date.max.toordinal():
            return None
        moment = datetime.fromordinal(day) + timedelta(hours=hour)
        if not zoned:
            return moment
        zone = ZoneInfo(timezone)
        return outer(moment.replace(tzinfo=zone, fold=n).astimezone(UTC) for n in (0, 1))

    ordinal = ordinal_of(period, value)
    return at(ordinal, min), at(ordinal + 1, max)


def _size(value: object) -> int:
    if isinstance(value, list):
        return 80 + sum(map(_size, value))
    return 80 + (len(value) if isinstance(value, str | bytes) else 0)


def _type_of(declared: Any) -> Type:
    kind = declared.python_type
    if kind is Decimal and declared.precision and 0 <= (declared.scale or 0) <= declared.precision:
        return Type("decimal", (min(declared.precision, 38), min(declared.scale or 0, 38)))
    return Type(_BY_CLASS.get(kind, "string"))
