"""Join: the first input, matched with each further one in turn. Null keys match nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field
from sqlglot import exp

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Column, Renames, Text, repeated
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Settings, Table
from flowstudio.recipes.conditions import COMPARISONS
from flowstudio.recipes.following import Renaming, changed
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

    def without_renamed(self, table: Table, renames: Renames) -> Self:
        """A renamed column is not left out for taking the name of one that is gone."""
        gone = {*renames.values()} - {each.name for each in table.columns}
        names = (renames.get(name, name) for name in self.without if name not in gone)
        return changed(self, without=tuple(names))

    def leaving_out(self, names: Sequence[str]) -> Self:
        if self.only is None:
            return changed(self, without=(*self.without, *names))
        return changed(self, only=tuple(name for name in self.only if name not in names))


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

    def renamed(self, renaming: Renaming) -> Self:
        """Names decide which keys are merged into one column, and that must stay as it is."""
        before, after, renames = renaming.before.tables, renaming.after.tables, renaming.by_input
        references = [each for each in renaming.references if ".without." not in each.field]
        new = replace(renaming, references=references).followed(self)
        choices = (
            choice.without_renamed(table, renames[table.name])
            for choice, table in zip(new.columns, before, strict=False)
        )
        new = changed(new, columns=tuple(choices))
        for index in range(1, len(before)):
            new = new._merging_like(self, index, renaming)
        if new._reads(after) != self._reads(before):
            raise self._merged_otherwise(renaming, len(before) - 1)
        return new

    def _merging_like(self, old: "JoinSettings", index: int, renaming: Renaming) -> Self:
        """With a choice of that input's columns by which the output has those that it had."""
        before, after = renaming.before.tables[: index + 1], renaming.after.tables[: index + 1]
        table, outputs = after[index], old._outputs(before, old.columns)
        renames, wanted = renaming.by_input[table.name], _sources(outputs, before)
        merged = [
            renames.get(name, name)
            for each in outputs
            for source, name in sorted(each.origins)[1:]
            if source == index
        ]
        choices = [*self.columns, *[ColumnChoice()] * (index + 1 - len(self.columns))]
        own = choices[index]
        for prefix in (own.prefix, f"{table.name}_{own.prefix}", f"{table.name}_2_{own.prefix}"):
            choices[index] = changed(own, prefix=prefix)
            origins = [each.origins for each in self._outputs(after, choices)]
            apart = [name for name in merged if {(index, name)} in origins]
            choices[index] = choices[index].leaving_out(apart)
            now = self._outputs(after, choices)
            if _sources(now, after) != wanted or repeated(each.name for each in now):
                continue
            if prefix != own.prefix:
                renaming.remarks.append(
                    f'The columns of {table.name} get the prefix "{prefix}", which keeps them '
                    "apart from those that now have the same name."
                )
            renaming.remarks.extend(
                f'The key "{name}" of {table.name} is left out, so that it still appears once.'
                for name in apart
            )
            return self if choices[index] == own else self.but(columns=tuple(choices))
        raise old._merged_otherwise(renaming, index)

    def _reads(self, tables: tuple[Table, ...]) -> list[object]:
        """What else depends on merged keys: later conditions, and the outputs of unmatched rows."""
        reads: list[object] = []
        for index, join in enumerate(self.joins, 1):
            if join.type != "cross":
                reads += (_places(left, tables) for left, *_ in self._keys(tables, index))
            if join.unmatched_left:
                outputs = self._outputs(tables[:index], self._prefixes(index))
                reads.append(_sources(outputs, tables))
        return reads

    def _merged_otherwise(self, renaming: Renaming, last: int) -> Broken:
        tables, renames = renaming.before.tables, renaming.by_input
        for index, join in reversed([*enumerate(self.joins[:last], 1)]):
            for number, each in enumerate(join.conditions if join.type != "cross" else ()):
                a, b = tables[each.left_input].name, tables[index].name
                left, right = renames[a].get(each.left), renames[b].get(each.right)
                left, right = left or each.left, right or each.right
                same = left.lower() == right.lower()
                if each.operator == "=" and same != (each.left.lower() == each.right.lower()):
                    return Broken(
                        f'The keys "{left}" of {a} and "{right}" of {b} would '
                        f"{'now' if same else 'no longer'} be merged into one column. "
                        f"Give them {'different names' if same else 'the same name'}.",
                        field=f"settings.joins.{index - 1}.conditions.{number}.right",
                    )
        return Broken(
            f"The new names clash with those of other columns. Give {tables[last].name} a prefix, "
            "or choose another name.",
            field="settings.columns",
        )

    def _prefixes(self, index: int) -> list[ColumnChoice]:
        """For the unmatched rows before that input."""
        return [ColumnChoice(prefix=each.prefix) for each in self.columns if index > 1]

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
        columns = self._select(tables[:index], self._prefixes(index), field)
        query = self._joined(columns, tables[:index])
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


def _sources(outputs: Sequence[_Output], tables: Sequence[Table]) -> list[list[tuple[int, int]]]:
    return [_places(each.value, tables) for each in outputs]


def _places(value: exp.Expr, tables: Sequence[Table]) -> list[tuple[int, int]]:
    """The columns that it reads, by input and place, which no rename changes."""
    found = ((int(each.table[1:]), each.name) for each in value.find_all(exp.Column))
    return [(n, [each.name for each in tables[n].columns].index(name)) for n, name in found]


def check_comparable(left: Column, right: Column, field: str) -> None:
    """DuckDB would cast text to a number, and so match 007 with 7."""
    a, b = left.parsed_type, right.parsed_type
    if not (a == b or (a.numeric and b.numeric) or {a.kind, b.kind} <= _DATES):
        raise Broken(
            f"{left.name} is of type {a} and {right.name} of type {b}, so they cannot be "
            "matched. Choose other columns, or change the type of one.",
            field=field,
        )
