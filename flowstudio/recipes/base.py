"""What a recipe type provides, and what it is given."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar

from flowstudio.core.errors import Broken, suggestion
from flowstudio.core.nodes import Scalar
from flowstudio.core.schema import Column, Schema
from flowstudio.core.values import Value


@dataclass(frozen=True)
class Table:
    """An input, as a query sees it."""

    name: str
    columns: Schema

    def column(self, name: str, field: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        if not name:
            raise Broken("Choose a column.", field=field)
        hint = suggestion(name, (column.name for column in self.columns))
        raise Broken(f'{self.name} has no column "{name}".{hint}', field=field)


@dataclass(frozen=True)
class Context:
    tables: tuple[Table, ...]
    variables: Mapping[str, Scalar]
    output_count: int


class Settings(Value):
    input_count: ClassVar[tuple[int, int | None]] = (1, 1)
    output_count: ClassVar[tuple[int, int | None]] = (1, 1)
    names_its_inputs: ClassVar[bool] = False
    """Whether the settings refer to inputs by alias, as code does, or by position."""

    def variables(self) -> frozenset[str]:
        return frozenset()

    def redispatches(self) -> bool:
        """Whether one activity splits the rows into all partitions of the outputs."""
        return False

    def check(self, aliases: tuple[str, ...], variables: Mapping[str, Scalar]) -> None:
        """Raise `Refused` for settings that must not be stored."""

    def queries(self, context: Context) -> tuple[str, ...]:
        """DuckDB SQL for each output. Raises `Broken` where the settings do not fit."""
        raise NotImplementedError
