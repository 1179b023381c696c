"""Join: the first input, matched with each further one in turn. Null keys match nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, ClassVar, Literal

from pydantic import Field
from sqlglot import exp

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.nodes import Scalar
from flowstudio.core.schema import Column, Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Settings, Table
from flowstudio.recipes.conditions import COMPARISONS
from flowstudio.recipes.matching import Matching

_DATES = {"date", "timestamp", "timestamptz"}


class JoinCondition(Value):
    left: Text
    right: Text
    operator: Literal["=", "!=", "<", "<=", ">", ">="] = "="
    left_input: Annotated[int, Field(ge=0)] = 0
    """Which of the earlier inputs has the column `left`, counted from 0."""


class Join(Value):
    type: Literal["inner", "left", "right", "full", "cross", "anti"] = "left"
    conditions: tuple[JoinCondition, ...] = ()
    unmatched_left: bool = False
    """Whether a further output gets the rows before this join that match nothing."""
    unmatched_right: bool = False
    """Whether a further output gets the joined input's rows that nothing matches."""


class ColumnChoice(Value):
    only: tuple[Text, ...] | None = None
    """Exactly these. Left out, all are taken, those added later too."""
    without: tuple[Text, ...] = ()
    prefix: Text = ""

    def chosen(self, table: Table, field: str) -> list[str]:
        names = [column.name for column in table.columns]
        if self.only is not None:
            names = [table.column(c, f"{field}.only.{n}").name for n, c in enumerate(self.only)]
        for index, name in enumerate(self.without):
            # One that is gone is no misfit, but one that is renamed must stay left out.
            if any(column.name == name for column in table.columns):
                table.column(name, f"{field}.without.{index}")
        return [name for name in names if name not in self.without]


@dataclass
class _Output:
    name: str
    value: exp.Expr
    origins: set[tuple[int, str]]


class JoinSettings(Settings):
    input_count: ClassVar[tuple[int, int | None]] = (2, None)

    joins: tuple[Join, ...]
    """One for each input after the first."""
    columns: tuple[ColumnChoice, ...] = ()
    """One for each input. Inputs beyond the list give all their columns."""

    @property
    def output_count(self) -> tuple[int, int]:  # type: ignore[override]
        """Outputs go by position, so with one too few, others would get the wrong rows."""
        count = 1 + sum(each.unmatched_left + each.unmatched_right for each in self.joins)
        return count, count

    def check(self, aliases: tuple[str, ...], variables: Mapping[str, Scalar]) -> None:
        if len(self.joins) != len(aliases) - 1 or len(self.columns) > len(aliases):
            raise Refused(
                f"With {len(aliases)} inputs, it needs {len(aliases) - 1} joins "
                f"and at most {len(aliases)} choices of columns.",
                field="settings.joins",
            )

    def queries(self, context: Context) -> tuple[str, ...]:
        tables = context.tables
        columns = self._select(tables, self.columns, "settings.columns")
        queries = [self._joined(columns, tables)]
        for index, join in enumerate(self.joins, 1):
            field = f"settings.joins.{index - 1}"
            if join.type == "cross" and (join.unmatched_left or join.unmatched_right):
                raise Broken("A cross join has no unmatched rows.", field=f"{field}.type")
            if join.unmatched_left:
                queries.append(self._unmatched_left(tables, index, f"{field}.unmatched_left"))
            if join.unmatched_right:
                queries.append(self._matching(tables, index).unmatched_right())
        return tuple(map(trees.render, queries))

    def notes(self, context: Context) -> Sequence[Note]:
        notes = []
        for index, join in enumerate(self.joins):
            if join.type != "cross":
                matching = self._matching(context.tables, index + 1)
                notes.append(matching.rate(f"settings.joins.{index}"))
                if join.type != "anti":
                    notes.append(matching.repeats(f"settings.joins.{index}.conditions"))
        return notes

    def _select(
        self, tables: tuple[Table, ...], choices: Sequence[ColumnChoice], field: str
    ) -> exp.Select:
        columns = [(each.name, each.value) for each in self._outputs(tables, choices)]
        return trees.select_named(columns, field)

    def _joined(self, columns: exp.Select, tables: tuple[Table, ...]) -> exp.Select:
        query = columns.from_(trees.table(tables[0], "t0"))
        for index, join in enumerate(self.joins[: len(tables) - 1], 1):
            on = self._on(tables, index) if join.type != "cross" else None
            query = query.join(trees.table(tables[index], f"t{index}"), on=on, join_type=join.type)
        return query

    def _unmatched_left(self, tables: tuple[Table, ...], index: int, field: str) -> exp.Select:
        """With all columns, since those that were left out may tell why a row has no match."""
        prefixes = [ColumnChoice(prefix=each.prefix) for each in self.columns if index > 1]
        query = self._joined(self._select(tables[:index], prefixes, field), tables[:index])
        right = trees.table(tables[index], f"t{index}")
        return query.join(right, on=self._on(tables, index), join_type="anti")

    def _matching(self, tables: tuple[Table, ...], index: int) -> Matching:
        name = f"of {tables[0].name}" if index == 1 else "joined so far"
        left = self._joined(exp.Select(), tables[:index])
        return Matching(left, name, tables[index], self._keys(tables, index))

    def _on(self, tables: tuple[Table, ...], index: int) -> exp.Expr:
        tests = (
            COMPARISONS[operator](this=left, expression=trees.column(right, f"t{index}"))
            for left, operator, right in self._keys(tables, index)
        )
        return exp.and_(*tests)

    def _keys(self, tables: tuple[Table, ...], index: int) -> list[tuple[exp.Expr, str, str]]:
        field, join = f"settings.joins.{index - 1}.conditions", self.joins[index - 1]
        if not join.conditions:
            raise Broken(f"Choose the columns on which {tables[index].name} joins.", field=field)
        keys: list[tuple[exp.Expr, str, str]] = []
        for number, each in enumerate(join.conditions):
            at = f"{field}.{number}"
            if each.left_input >= index or self._only_filters(each.left_input):
                raise Broken("Choose a column of an earlier input.", field=f"{at}.left")
            left = tables[each.left_input].column(each.left, f"{at}.left")
            right = tables[index].column(each.right, f"{at}.right")
            check_comparable(left, right, f"{at}.right")
            value = self._key(each.left_input, left.name, before=index)
            keys.append((value, each.operator, right.name))
        return keys

    def _key(self, index: int, name: str, before: int) -> exp.Expr:
        """As with USING, rows that a right or full join added have the key of their own side."""
        value: exp.Expr = trees.column(name, f"t{index}")
        for later in range(index + 1, before):
            join = self.joins[later - 1]
            for each in join.conditions if join.type in ("right", "full") else ():
                equated = (each.left_input, each.left, each.operator) == (index, name, "=")
                if equated and each.right.lower() == name.lower():
                    other = trees.column(each.right, f"t{later}")
                    value = exp.Coalesce(this=value, expressions=[other])
        return value

    def _only_filters(self, index: int) -> bool:
        return index > 0 and self.joins[index - 1].type == "anti"

    def _outputs(self, tables: tuple[Table, ...], choices: Sequence[ColumnChoice]) -> list[_Output]:
        outputs: list[_Output] = []
        for index, table in enumerate(tables):
            if self._only_filters(index):
                continue
            choice = choices[index] if index < len(choices) else ColumnChoice()
            for name in choice.chosen(table, f"settings.columns.{index}"):
                value, label = trees.column(name, f"t{index}"), choice.prefix + name
                earlier = next((o for o in outputs if o.name.lower() == label.lower()), None)
                if earlier and self._equated(index, name) & earlier.origins:
                    # A key that both sides call the same appears once, as with USING.
                    earlier.origins.add((index, name))
                    if self.joins[index - 1].type in ("right", "full"):
                        earlier.value = exp.Coalesce(this=earlier.value, expressions=[value])
                else:
                    label = f"{table.name}_{label}" if earlier else label
                    outputs.append(_Output(label, value, {(index, name)}))
        return outputs

    def _equated(self, index: int, name: str) -> set[tuple[int, str]]:
        """The earlier columns that the join of this input sets equal to its column."""
        if index == 0 or (join := self.joins[index - 1]).type == "cross":
            return set()
        return {
            (each.left_input, each.left)
            for each in join.conditions
            if each.operator == "=" and each.right == name
        }


def check_comparable(left: Column, right: Column, field: str) -> None:
    """DuckDB would cast text to a number, and so match 007 with 7."""
    a, b = left.parsed_type, right.parsed_type
    if not (a == b or (a.numeric and b.numeric) or {a.kind, b.kind} <= _DATES):
        raise Broken(
            f"{left.name} is of type {a} and {right.name} of type {b}, so they cannot be "
            "matched. Choose other columns, or change the type of one.",
            field=field,
        )
