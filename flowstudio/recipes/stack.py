"""Stack: the rows of each input in turn."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Column, Text
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings, Table
from flowstudio.recipes.fields import Template

_Line = list[Column | None]
"""What becomes one column of the output: each input's, if it has it."""
_INTEGER_DIGITS, _MOST_DIGITS = (19, 0), 38


class StackSettings(Settings):
    input_count: ClassVar[tuple[int, int | None]] = (2, None)

    match: Literal["name", "position"] = "name"
    columns: Literal["union", "intersection"] = "union"
    conflicts: Literal["refuse", "text"] = "refuse"
    """What to do about a column whose types cannot hold each other's values."""
    origin_column: Text | None = None
    """The name of a further column, which tells each row's input."""
    origins: tuple[Template, ...] = ()
    """Its value for each input."""

    def queries(self, context: Context) -> tuple[str, ...]:
        tables = context.tables
        lines = [each for each in self._lines(tables) if self.columns == "union" or all(each)]
        if not lines:
            raise Broken("The inputs have no column in common.", field="settings.columns")
        kinds = [self._type(line, tables) for line in lines]
        names = [next(filter(None, line)).name for line in lines]
        selects: list[exp.Query] = []
        for index, table in enumerate(tables):
            values = (_as(line[index], kind) for line, kind in zip(lines, kinds, strict=True))
            columns = [*zip(names, values, strict=True)]
            trees.select_named(columns, "settings.match")
            columns += self._origin(context, index)
            selects.append(trees.select_named(columns, "settings.origin_column"))
            selects[-1].set("from_", exp.From(this=trees.table(table)))
        return (trees.render(exp.union(*selects, distinct=False)),)

    def _lines(self, tables: Sequence[Table]) -> list[_Line]:
        lines: dict[object, _Line] = {}
        for index, table in enumerate(tables):
            for position, column in enumerate(table.columns):
                key = column.name.casefold() if self.match == "name" else position
                lines.setdefault(key, [None] * len(tables))[index] = column
        return [*lines.values()]

    def _type(self, line: _Line, tables: Sequence[Table]) -> Type:
        (first, table), *others = ((c, t) for c, t in zip(line, tables, strict=True) if c)
        kind = first.parsed_type
        for column, other in others:
            if (common := _common(kind, column.parsed_type)) is None:
                if self.conflicts == "text":
                    return Type("string")
                raise Broken(
                    f"{first.name} of {table.name} is of type {first.type}, and {column.name} of "
                    f"{other.name} of type {column.type}. Change the type of one, or stack such "
                    "columns as text.",
                    field="settings.conflicts",
                )
            kind = common
        return kind

    def _origin(self, context: Context, index: int) -> list[tuple[str, exp.Expr]]:
        if self.origin_column is None:
            return []
        if not self.origin_column:
            raise Broken("Enter a name for the origin column.", field="settings.origin_column")
        if len(self.origins) != len(context.tables):
            raise Broken(
                f"Enter an origin for each of the {len(context.tables)} inputs.",
                field="settings.origins",
            )
        return [(self.origin_column, trees.text(context.text(self.origins[index])))]


def _common(a: Type, b: Type) -> Type | None:
    kinds = {a.kind, b.kind}
    if a == b:
        return a
    if kinds == {"date", "timestamp"}:
        return Type("timestamp")
    if not (a.numeric and b.numeric):
        return None
    if "float" in kinds:
        return Type("float")
    digits = [each.digits or _INTEGER_DIGITS for each in (a, b)]
    scale = max(after for _, after in digits)
    whole = max(total - after for total, after in digits)
    return Type("decimal", (min(whole + scale, _MOST_DIGITS), scale))


def _as(column: Column | None, kind: Type) -> exp.Expr:
    value = trees.cast(trees.column(column.name) if column else exp.null(), kind)
    if column is None or kind.kind != "float" or column.parsed_type == kind:
        return value
    own = trees.column(column.name)
    back = exp.TryCast(this=value.copy(), to=exp.Var(this=column.parsed_type.sql()))
    said = f" in {column.name} has more digits than a float, which another input has there."
    failure = trees.call("error", trees.call("concat", own.copy(), trees.text(said)))
    return exp.case().when(exp.NullSafeEQ(this=back, expression=own), value).else_(failure)
