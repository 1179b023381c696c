"""Stack: the rows of each input in turn."""

from collections.abc import Sequence
from typing import ClassVar, Literal, Self

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Column, Text, repeated
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings, Table
from flowstudio.recipes.fields import Template
from flowstudio.recipes.following import Renaming, changed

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

    def renamed(self, renaming: Renaming) -> Self:
        before, after = renaming.before.tables, renaming.after.tables
        new, places = self, self._places(before)
        if self._places(after) != places:
            new = self.but(match="position")
            if new._places(after) != places or repeated(_names(new._lines(after))):
                raise self._matched_otherwise(renaming)
            renaming.remarks.append(
                "It now matches columns by position, since their names no longer pair them "
                "as before."
            )
        if self.origin_column is None:
            return new
        name = renaming.name_beside(self.origin_column, _names(new._lines(after)))
        return changed(new, origin_column=name)

    def queries(self, context: Context) -> tuple[str, ...]:
        tables = context.tables
        if not (lines := self._lines(tables)):
            raise Broken("The inputs have no column in common.", field="settings.columns")
        kinds = [self._type(line, tables) for line in lines]
        names = _names(lines)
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
        return [each for each in lines.values() if self.columns == "union" or all(each)]

    def _places(self, tables: Sequence[Table]) -> list[list[int | None]]:
        """The lines, by each column's place in its input."""
        places = [{c.name: n for n, c in enumerate(each.columns)} for each in tables]
        return [
            [place[c.name] if c else None for c, place in zip(line, places, strict=True)]
            for line in self._lines(tables)
        ]

    def _matched_otherwise(self, renaming: Renaming) -> Broken:
        before, after = renaming.before.tables, renaming.after.tables
        old, new = self._places(before), self._places(after)
        differing = [line for line in (*old, *new) if (line in old) != (line in new)]
        table, was, now = next(
            (a.name, a.columns[place].name, b.columns[place].name)
            for line in differing
            for a, b, place in zip(before, after, line, strict=True)
            if place is not None and a.columns[place].name != b.columns[place].name
        )
        return Broken(
            f'It matches columns by name, so as "{now}", the column "{was}" of {table} would not '
            "be stacked as before. Give matching columns the same name in every input, and "
            "others different names.",
            field="settings.match",
        )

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


def _names(lines: Sequence[_Line]) -> list[str]:
    return [next(filter(None, line)).name for line in lines]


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
