"""A Prepare recipe's query while its steps extend it: a list of CTEs, each reading the last."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from typing import NamedTuple

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column, Schema
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Rows, Table
from flowstudio.recipes.formulas import Typed, row_formula
from flowstudio.recipes.prepare.terms import call, case, cell

# DuckDB limits a query's depth to 1,000. A step takes up to four stages.
_MOST_STAGES = 800


class Needs(NamedTuple):
    """The columns that a step can work on."""

    kinds: tuple[str, ...]
    words: str
    step: str
    """The step that makes such columns."""


TEXT = Needs(("string",), "text", "Change type")
NUMBERS = Needs(("integer", "float", "decimal"), "numbers", "Parse numbers or Change type")
MOMENTS = Needs(("date", "time", "timestamp", "timestamptz"), "dates or times", "Parse dates")


class Output(NamedTuple):
    name: str
    key: str
    """The setting that gives the name."""
    value: Typed


@dataclass(frozen=True)
class _Stage(Table):
    fates: dict[str, str] = attribute(default_factory=dict, compare=False)
    """What earlier steps did with the names that are gone."""

    def column(self, name: str, field: str) -> Column:
        if name in self.fates and all(each.name != name for each in self.columns):
            raise Broken(f'There is no column "{name}" here: {self.fates[name]}.', field=field)
        return super().column(name, field)


class Chain:
    """A `key` is the path of a setting within the present step."""

    def __init__(self, context: Context) -> None:
        [source] = context.tables
        self._fates: dict[str, str] = {}
        self.context = context
        self.table: Table = _Stage(
            source.name, source.columns, source.references, fates=self._fates
        )
        self.notes: list[Note] = []
        self.written: list[Output] = []
        """All that `add` was given."""
        self.index = 0
        """That of the present step."""
        self._stages: list[str] = []
        self._last = source.name

    @property
    def field(self) -> str:
        return f"settings.steps.{self.index}"

    @property
    def title(self) -> str:
        return f"Step {self.index + 1}"

    def at(self, key: str) -> str:
        return f"{self.field}.{key}"

    def broken(self, key: str, message: str) -> Broken:
        return Broken(message, field=self.at(key))

    def column(self, name: str, key: str = "column", needs: Needs | None = None) -> Column:
        column = self.table.column(name, self.at(key))
        if needs and column.parsed_type.kind not in needs.kinds:
            raise self.broken(
                key,
                f"This step needs {needs.words}, and {name} is of type {column.type}. "
                f"Use {needs.step} first.",
            )
        return column

    def columns(
        self, names: Sequence[str], needs: Needs | None = None, key: str = "columns"
    ) -> list[Column]:
        if not names:
            raise self.broken(key, "Choose at least one column.")
        found: dict[str, Column] = {}
        for index, name in enumerate(names):
            if name in found:
                raise self.broken(f"{key}.{index}", f"{name} is listed twice.")
            found[name] = self.column(name, f"{key}.{index}", needs)
        return [*found.values()]

    def formula(self, text: str, key: str) -> Typed:
        """Bound on just the columns that it may name, which is quicker, and cached more often."""
        words, field = text.replace('""', '"').casefold(), self.at(key)
        named = tuple(each for each in self.table.columns if each.name.casefold() in words)
        if named:
            with suppress(Broken):  # All columns make for a better message.
                return row_formula(text, replace(self.table, columns=named), self.context, field)
        return row_formula(text, self.table, self.context, field)

    def cells(self) -> dict[str, Typed]:
        return {each.name: cell(each) for each in self.table.columns}

    def check_names(self, names: Sequence[tuple[str, str]], beside: Collection[str]) -> None:
        """`names` are those of new columns, each with its key."""
        taken = {name.casefold(): name for name in beside}
        for name, key in names:
            if not name.strip():
                raise self.broken(key, "Enter a name for the column.")
            if other := taken.get(name.casefold()):
                raise self.broken(key, f'There is already a column "{other}". Use another name.')
            taken[name.casefold()] = name

    def update(self, values: Mapping[str, Typed], order: exp.Expr | None = None) -> None:
        """Change columns in place. Their names still follow the input's."""
        fenced = {name: _fenced(value) for name, value in values.items()}
        self.select(self.cells() | fenced, order=order)

    def add(
        self, outputs: Sequence[Output], after: str | None = None, may_replace: Collection[str] = ()
    ) -> None:
        """New columns go `after` one, or else last. One that replaces another takes its place."""
        self.written += outputs
        made = {each.name: _fenced(each.value) for each in outputs}
        old = self.cells()
        staying = [name for name in old if not (name in made and name in may_replace)]
        self.check_names([(each.name, each.key) for each in outputs], staying)
        names = [*old]
        place = names.index(after) + 1 if after else len(names)
        names[place:place] = [name for name in made if name not in old]
        values = old | made
        self.select({name: values[name] for name in names}, replaced=made)

    def write(self, column: Column, output: str, value: Typed) -> None:
        """Into the column itself, unless `output` names another."""
        if output:
            self.add([Output(output, "output", value)], column.name, [column.name])
        else:
            self.update({column.name: value})

    def aside(self, values: Sequence[exp.Expr]) -> list[exp.Expr]:
        """Compute working columns, once each. They last until the next `select`."""
        stage = len(self._stages)
        names = [trees.free_name(f"/{stage}.{n}", self.table.columns) for n in range(len(values))]
        self._push(
            self._from_last([exp.Star(), *trees.select_list(zip(names, values, strict=True))])
        )
        return [trees.column(name) for name in names]

    def keep_rows(self, test: exp.Expr) -> None:
        self._push(self._from_last([exp.Star()]).where(test, copy=False))

    def select(
        self,
        values: Mapping[str, Typed],
        replaced: Collection[str] = (),
        order: exp.Expr | None = None,
    ) -> None:
        query = self._from_last(trees.select_list((k, v.tree) for k, v in values.items()))
        if order:
            query.order_by(exp.Ordered(this=order), copy=False)
        self._push(query)
        old = {(each.name, each.parsed_type): each for each in self.table.columns}
        columns = (
            old.get((name, kind)) or Column(name=name, type=str(kind))
            for name, (_, kind) in values.items()
        )
        self._become(tuple(columns), replaced)

    def reshape(self, query: exp.Select, kept: Collection[str]) -> None:
        """Go on from a query that reads `table` by its name. Only `kept` columns stay the same."""
        text = trees.render(query)
        try:
            columns = self.context.schema_of(text, self.table)
        except Broken as error:
            raise Broken(error.message, field=self.field) from None
        self._append(self._over_table(text))
        self._become(columns, [each.name for each in columns if each.name not in kept])

    def renamed(self, old: str, new: str) -> None:
        self._fates[old] = f'{self.title.lower()} renames it to "{new}"'

    def warn(self, key: str, totals: Sequence[exp.Expr], say: Callable[[Rows], str | None]) -> None:
        """`totals` are aggregates over the rows as they are now."""
        query = trees.render(self._from_last(totals))
        self.notes.append(Note(self.at(key), self._with_stages(query), say))

    def pass_on(self, note: Note) -> None:
        """A note whose query reads `table` by its name."""
        self.notes.append(note._replace(query=self.over_inputs(note.query)))

    def over_inputs(self, query: str) -> str:
        """A query that reads `table` by its name, as one that reads the recipe's input."""
        return self._with_stages(self._over_table(query))

    def query(self) -> str:
        return self._with_stages(
            trees.render(trees.select_all(replace(self.table, name=self._last)))
        )

    def _become(self, columns: Schema, replaced: Collection[str]) -> None:
        for name in {each.name for each in self.table.columns} - {each.name for each in columns}:
            self._fates[name] = f"{self.title.lower()} removes it"
        self.table = self.table.then(columns, replaced)

    def _from_last(self, values: Sequence[exp.Expr]) -> exp.Select:
        source = exp.Table(this=trees.name(self._last))
        return exp.Select(expressions=[*values]).from_(source, copy=False)

    def _push(self, query: exp.Select) -> None:
        self._append(trees.render(query))

    def _append(self, query: str) -> None:
        if len(self._stages) == _MOST_STAGES:
            raise Broken(
                "This is more than one recipe can hold. Move the steps from here on to another.",
                field=self.field,
            )
        self._last = f"{self.table.name}/{len(self._stages) + 1}"
        self._stages.append(f"{quote_name(self._last)} AS ({query})")

    def _over_table(self, query: str) -> str:
        if not self._stages:
            return query
        rows = f"{quote_name(self.table.name)} AS (FROM {quote_name(self._last)})"
        return f"SELECT * FROM (WITH {rows} {query})"

    def _with_stages(self, query: str) -> str:
        return "WITH " + ",\n".join(self._stages) + f"\n{query}" if self._stages else query


def _fenced(value: Typed) -> Typed:
    """The same value, but volatile, so that DuckDB pushes no later filter through it.

    It would copy the expression into the filter at each mention of the column, step after step,
    and planning would take time that is exponential in the number of steps.
    """
    if isinstance(value.tree, exp.Column):
        return value
    return Typed(case((call("random") < 2, trees.cast(value.tree, value.type))), value.type)
