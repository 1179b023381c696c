"""What is known of the rows at some point in a plan, and of expressions over them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from flowstudio.core.lineage import InputColumn, Role
from flowstudio.engines.lineage.plans import Unclear

Rows = frozenset[tuple[InputColumn, Role]]

# A lambda's body counts its own arguments. The columns that it captures stand beside it.
_NO_COLUMNS = {"arguments", "function_data", "lambda_expr", "return_type", "value"}


class Cell(NamedTuple):
    """The input columns that a column's values come from."""

    copied: frozenset[InputColumn] = frozenset()
    computed: frozenset[InputColumn] = frozenset()

    @property
    def sources(self) -> frozenset[InputColumn]:
        return self.copied | self.computed

    def either(self, other: "Cell") -> "Cell":
        return Cell(self.copied | other.copied, self.computed | other.computed)


def computed(cells: Iterable[Cell]) -> Cell:
    return Cell(computed=frozenset[InputColumn]().union(*(each.sources for each in cells)))


@dataclass(frozen=True)
class Relation:
    cells: tuple[Cell, ...] = ()
    bindings: tuple[tuple[int, int], ...] = ()
    """The plan's name for each cell: a table's number, and a place in it."""
    rows: Rows = frozenset()

    def plus(self, table: int, cells: Iterable[Cell]) -> "Relation":
        added = tuple(cells)
        bindings = ((table, place) for place in range(len(added)))
        return Relation((*self.cells, *added), (*self.bindings, *bindings), self.rows)

    def giving(self, table: int, cells: Iterable[Cell]) -> "Relation":
        """The same rows with other columns."""
        return Relation(rows=self.rows).plus(table, cells)

    def beside(self, other: "Relation") -> "Relation":
        return Relation(
            self.cells + other.cells, self.bindings + other.bindings, self.rows | other.rows
        )

    def only(self, places: Sequence[int] | None) -> "Relation":
        """A plan lists no places to mean all."""
        if not places:
            return self
        cells, bindings = (self.cells[n] for n in places), (self.bindings[n] for n in places)
        return Relation(tuple(cells), tuple(bindings), self.rows)

    def decided_by(self, cell: Cell, role: Role) -> "Relation":
        return replace(self, rows=self.rows.union((each, role) for each in cell.sources))

    def cell(self, expression: dict[str, Any]) -> Cell:
        return self._referred(expression) or self.used_in(expression)

    def used_in(self, *parts: object) -> Cell:
        """Computed from all columns that these parts of a plan mention."""
        found, stack = [], [*parts]
        while stack:
            part = stack.pop()
            if isinstance(part, list):
                stack += part
            elif isinstance(part, dict):
                if cell := self._referred(part):
                    found.append(cell)
                else:
                    stack += (each for key, each in part.items() if key not in _NO_COLUMNS)
        return computed(found)

    def _referred(self, expression: dict[str, Any]) -> Cell | None:
        match expression.get("expression_class"):
            case "BOUND_REF":
                return self.cells[int(expression["index"])]
            case "BOUND_COLUMN_REF":  # Below a table function, DuckDB leaves them unnumbered.
                binding = expression["binding"]
                name = (binding["table_index"], binding["column_index"])
                if name not in self.bindings:
                    raise Unclear(name)
                return self.cells[self.bindings.index(name)]
            case "BOUND_SUBQUERY":
                raise Unclear("a subquery")
        return None
