"""The rows at some point of a plan, and the statement that gives them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from sqlglot import exp

from flowstudio.engines.spark.terms import Kind, Term, Unfit


class Key(NamedTuple):
    sql: str
    descending: bool = False
    nulls_first: bool = False

    def __str__(self) -> str:
        nulls = "FIRST" if self.nulls_first else "LAST"
        return f"{self.sql} {'DESC' if self.descending else 'ASC'} NULLS {nulls}"


class Cell(NamedTuple):
    """A column. Names are made up and unique in a statement, so none of a user's reaches Spark."""

    name: str
    kind: Kind | None
    """None for a column that may only be passed over. `name` then tells why."""
    sorts_as: tuple[Key, ...] = ()
    """For `row_number() OVER ()`. Sorting by these spares Spark numbering all rows in one task."""

    @property
    def term(self) -> Term:
        if self.kind is None:
            raise Unfit(self.name)
        return Term(self.name, self.kind)


@dataclass(frozen=True)
class Relation:
    name: str
    cells: tuple[Cell, ...]
    order: tuple[Key, ...] = ()
    """The order that the rows would have in DuckDB, by columns that go along unseen."""
    is_total: bool = False
    """Whether no rows tie in it."""
    asked: int = 0
    """How many of its keys come from an ORDER BY."""
    is_stored_order: bool = False
    """Whether its one key is a list of integers, as that of a scan is."""

    @property
    def columns(self) -> list[str]:
        names = [each.name for each in self.cells if each.kind]
        keys = (*self.order, *(key for each in self.cells for key in each.sorts_as))
        return [*dict.fromkeys((*names, *(each.sql for each in keys)))]

    @property
    def ties(self) -> list[Key]:
        """What breaks ties. Where DuckDB promises no order, the values do, so that runs agree."""
        values = (Key(each.name) for each in self.cells if each.kind and not self.is_total)
        return once([*self.order, *values])

    def only(self, places: Sequence[int] | None) -> "Relation":
        """A plan lists no places to mean all."""
        return replace(self, cells=tuple(self.cells[n] for n in places)) if places else self


def once(keys: Iterable[Key]) -> list[Key]:
    found: dict[str, Key] = {}
    for each in keys:
        found.setdefault(each.sql, each)
    return [*found.values()]


def listed(keys: Iterable[Key]) -> str:
    return ", ".join(map(str, keys)) or "0 + 0"


class Scan(NamedTuple):
    view: str
    files: Sequence[str]
    columns: Sequence[tuple[str, str]]
    """Each with its name in the files and its type in Spark."""


class Statement:
    """A list of CTEs, one for each operator."""

    def __init__(self) -> None:
        self.scans: list[Scan] = []
        self._parts: list[tuple[str, exp.Query]] = []
        self._numbers = count()

    def name(self) -> str:
        return f"n{next(self._numbers)}"

    def add(self, query: exp.Query) -> str:
        self._parts.append((name := self.name(), query))
        return name

    def derive(
        self, shape: Relation, source: str | exp.Select, made: Mapping[str, str] | None = None
    ) -> Relation:
        """Its columns are those that are `made`, and others that the source has."""
        made = made or {}
        query = rows_of(source) if isinstance(source, str) else source
        columns = [f"{made[each]} AS {each}" if each in made else each for each in shape.columns]
        return replace(shape, name=self.add(selecting(query, columns)))

    def ending_in(self, query: exp.Select) -> str:
        parts = [
            exp.CTE(this=each, alias=exp.TableAlias(this=exp.to_identifier(name)))
            for name, each in self._parts
        ]
        query.set("with_", exp.With(expressions=parts))
        return query.sql(dialect="spark", copy=False)


def piece(sql: str) -> exp.Expr:
    """SQL that sqlglot leaves as it is."""
    return exp.Var(this=sql)


def table(name: str) -> exp.Table:
    return exp.Table(this=piece(name))


def rows_of(source: str, where: str = "") -> exp.Select:
    query = exp.Select().from_(table(source), copy=False)
    return query.where(piece(where), copy=False) if where else query


def selecting(query: exp.Select, columns: Sequence[str]) -> exp.Select:
    query.set("expressions", [piece(", ".join(columns) or "0")])
    return query


def sorted_by(query: exp.Select, keys: Sequence[Key]) -> exp.Select:
    if keys:
        query.set("order", exp.Order(expressions=[piece(listed(keys))]))
    return query
