"""What a name can stand for at one place in a query.

A lookup gives every meaning that the name might have, and leaves one out only where DuckDB is
known to prefer another. If a reference has the same meanings before and after a rewrite, DuckDB
picks the same one of them, whatever its rules.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from flowstudio.recipes.sql_guard import fold

# What DuckDB might call a column that has no alias, such as sum(amount).
_LIKE_AN_EXPRESSION = re.compile(r"""[(\['".#{]|^[-\d]|^(null|true|false)|\scollate\s""")


class Uncertain(Exception):
    """The query does something whose names cannot be followed."""


@dataclass
class Column:
    origin: int
    """Equal for columns that hold the same values, in a query and in its rewrite alike."""
    name: str
    """Empty if DuckDB names it after its expression."""
    new: str
    """Its name once the query is rewritten."""
    table: str = ""
    made_of: tuple[str, ...] = ()
    """Other names that go into what DuckDB calls it."""
    is_list: bool = False

    def key(self, renamed: bool = False) -> str:
        return fold(self.new if renamed else self.name)


def names_of(columns: Sequence[Column]) -> Hashable:
    """For where names count as values."""
    return tuple((each.name, each.made_of) for each in columns)


@dataclass
class Relation:
    columns: list[Column] = field(default_factory=list)
    opaque: bool = False
    """Whether it has more columns, whose names are unknown and do not change."""
    branches: list[tuple[int, Column]] = field(default_factory=list)
    """Of a set operation: the columns of each branch, with their positions in the result."""


class Meaning(NamedTuple):
    column: Column
    part: int = 0
    """Which part of a dotted name is the column's. Those after it are fields."""


@dataclass
class Found:
    meanings: list[Meaning] = field(default_factory=list)
    doubts: list[Hashable] = field(default_factory=list)
    """What must stay the same, since the name may also stand for something not among these."""

    def identity(self, parts: Sequence[str]) -> Hashable:
        each = [(column.origin, *parts[part + 1 :]) for column, part in self.meanings]
        return tuple(each[:1] if len(set(each)) == 1 else each), tuple(self.doubts)


@dataclass(frozen=True)
class Sources:
    """What a FROM clause offers."""

    columns: Sequence[Column] = ()
    """As * gives them: once for both sides of USING."""
    tables: Sequence[tuple[str, Relation]] = ()

    @cached_property
    def opaque(self) -> bool:
        return any(table.opaque for _, table in self.tables)

    @cached_property
    def _by_key(self) -> dict[tuple[str, bool], list[Column]]:
        index: dict[tuple[str, bool], list[Column]] = {}
        for column in self.columns:
            for renamed in (False, True):
                index.setdefault((column.key(renamed), renamed), []).append(column)
        return index

    def named(self, key: str, renamed: bool = False) -> list[Column]:
        return self._by_key.get((key, renamed), [])

    def called(self, key: str) -> list[Relation]:
        return [table for name, table in self.tables if fold(name) == key]


Preference = Literal["columns", "aliases", "groups", "either"]


@dataclass(frozen=True)
class Scope:
    outer: "Scope | None" = None
    sources: Sources = field(default_factory=Sources)
    selected: Relation = field(default_factory=Relation)
    """The select list, as far as it has been read."""
    parameters: Sequence[Column] = ()
    """Of the lambdas around this place, innermost first."""
    prefers: Preference = "columns"
    """Which wins if a column and an alias have one name. In HAVING, a column that is grouped."""
    in_aggregate: bool = False
    unaggregated: set[int] = field(default_factory=set)
    """The columns that may be grouped by."""

    def find(self, parts: Sequence[str], renamed: bool = False) -> Found:
        keys, found = [*map(fold, parts)], Found()
        for scope in self.outward():
            if scope._settles(keys, renamed, found):
                break
        return found

    def outward(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def _settles(self, keys: list[str], renamed: bool, found: Found) -> bool:
        """Adds the meanings that this level offers, and says whether no outer one can win."""
        tables = self.sources.called(keys[0])
        if any(map(_LIKE_AN_EXPRESSION.search, keys)) and (unnamed := self.sources.named("")):
            found.doubts.append((*keys, names_of(unnamed)))
        parameters = [each for each in self.parameters if each.key(renamed) == keys[0]][:1]
        found.meanings += map(Meaning, parameters)
        if len(keys) > 1:
            hits = [c for each in tables for c in each.columns if c.key(renamed) == keys[1]]
            found.meanings += (Meaning(each, 1) for each in hits)
            if hits:
                return True
            if any(each.opaque for each in tables):
                found.doubts.append(tuple(keys))
        if parameters:
            return True
        columns = self.sources.named(keys[0], renamed)
        if columns and self.prefers == "columns":
            found.meanings += map(Meaning, columns)
            return True
        aliases = [each for each in self.selected.columns if each.key(renamed) == keys[0]]
        if aliases and len(keys) == 1 and self._alias_wins(columns):
            columns = []
        elif not columns and len(keys) == 1:
            found.doubts += (("row", names_of(each.columns)) for each in tables)
        found.meanings += map(Meaning, (*columns, *aliases))
        if self.selected.opaque or (self.sources.opaque and not columns):
            found.doubts.append(tuple(keys))
        return bool(columns or (aliases and self.prefers == "aliases"))

    def _alias_wins(self, columns: list[Column]) -> bool:
        if self.prefers == "groups" and columns:
            return all(each.origin not in self.unaggregated for each in columns)
        return self.prefers == "aliases"
