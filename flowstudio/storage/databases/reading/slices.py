"""Asking a database for a source's rows, for those of some partitions, or for their values."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dimensions import Dimension
from flowstudio.core.partitions.specs import listed
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column
from flowstudio.core.statements import Statement
from flowstudio.storage.databases.reading.columns import Matching
from flowstudio.storage.databases.reading.relation import Key, joined
from flowstudio.storage.databases.reading.staging import stage
from flowstudio.storage.readers import Workspace

_COUNT = Column(name="/rows", type="integer")
COUNT = f"sum({quote_name(_COUNT.name)})"
"""For the number of rows that some of `Slicer.values` stand for."""


@dataclass(frozen=True)
class Slicer:
    """Its queries are DuckDB's, and hold until the next. They may give other partitions too."""

    matching: Matching
    dimensions: Sequence[Dimension]
    work: Workspace

    @property
    def _file(self) -> Path:
        return self.work.scratch / "staged"

    def rows(self, partitions: Sequence[str] = (), most: int | None = None) -> str:
        """Without partitions, all."""
        relation, schema = self.matching.relation, self.matching.schema
        fields = [*map(self.matching.field_of, schema)]
        where = self._where(partitions)
        statement = relation.select([each.sql if each else "NULL" for each in fields], where)
        which = f" of {listed(partitions, self.dimensions)}" if where else ""
        place = f"{self.matching.where}, row {{row}}{which}"
        return stage(relation, statement, schema, fields, self._file, self.work, place, most)

    def values(self, partitions: Collection[str] | None = None) -> str:
        """The dimensions' columns, with at least one row for each partition."""
        relation, keys = self.matching.relation, self._keys()
        columns = [*{column.name: column for column, _ in keys}.values()]
        chosen: dict[str, str] = {}
        groups: list[str] | None = []
        for column, key in keys:
            grouping = relation.grouping(key) if key else ("NULL", [])
            if grouping is None or groups is None:
                groups = None
            else:
                chosen[column.name] = grouping[0]
                groups += grouping[1]
        fields = [*map(self.matching.field_of, columns)]
        where = self._where(partitions or ())
        if groups:
            statement = relation.select([*chosen.values(), "count(*)"], where)
            statement.append(f" GROUP BY {', '.join(groups)}")
        else:
            statement = relation.select([*(f.sql if f else "NULL" for f in fields), "1"], where)
        place = self.matching.where
        return stage(
            relation, statement, (*columns, _COUNT), [*fields, None], self._file, self.work, place
        )

    def _keys(self) -> list[tuple[Column, Key | None]]:
        declared = {each.name: each for each in self.matching.schema}
        keys = []
        for dimension in self.dimensions:
            column = declared[dimension.column or dimension.name]
            field = self.matching.field_of(column)
            keys.append(
                (column, Key(field, column.parsed_type, dimension.period) if field else None)
            )
        return keys

    def _where(self, partitions: Collection[str]) -> Statement:
        """Empty where all rows must be read."""
        tests = [self._condition(each) for each in partitions if each != ids.WHOLE]
        return joined(" OR ", tests) if all(tests) else []

    def _condition(self, partition: str) -> Statement:
        tests: list[Statement] = []
        for (_, key), part in zip(self._keys(), ids.split(partition), strict=True):
            if key is None or part == ids.ANY:
                continue
            if (value := ids.unescape(part)) is None:
                tests.append([f"{key.field.sql} IS NULL"])
                continue
            try:
                test = self.matching.relation.condition(key, value)
            except (ValueError, ArithmeticError):  # No value of the column's type is spelled so.
                test = None
            tests += [test] if test else []
        return joined(" AND ", tests)
