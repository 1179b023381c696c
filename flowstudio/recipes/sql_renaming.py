"""A user's SQL and formulas, rewritten for renamed columns. All else stays as written.

A rewrite is never trusted: it is read again over the renamed tables, and counts only if every
name in it stands for what it did before.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.schema import Renames, Schema
from flowstudio.recipes.sql_columns.draft import Draft
from flowstudio.recipes.sql_columns.queries import QueryReader
from flowstudio.recipes.sql_columns.restoring import with_old_names
from flowstudio.recipes.sql_columns.scopes import Column, Relation, Scope, Sources, Uncertain
from flowstudio.recipes.sql_guard import fold

_SELECT = "SELECT "


def renamed_in_formula(text: str, columns: Sequence[str], renames: Renames) -> str:
    """`text` is one expression over a table with `columns`, which are the old names.

    Raises `Broken` if no rewrite is sure to give the same values.
    """
    inputs = _Inputs({}, [Column(0, name, renames.get(name, name)) for name in columns])
    unquoted = fold(text).replace('"', "")
    if not any(name.replace('"', "") in unquoted for name in inputs.changed):
        return text
    formula = _SELECT + text
    rewritten = inputs.rewrite(Draft(formula))
    if rewritten is None:
        draft = Draft(formula)
        rewritten = inputs.rewrite(draft, parameters=_step_aside(draft, inputs.row))
    if rewritten is None:
        raise Broken("The formula cannot be rewritten for the new column names. Edit it by hand.")
    return rewritten.removeprefix(_SELECT)


def query_rewrites(
    query: str, tables: Mapping[str, Schema], renames: Mapping[str, Renames]
) -> Iterator[str]:
    """Texts for the renamed tables, best first. One that binds gives the same values by position.

    `tables` has the old names. Both mappings are by an input's alias.
    """
    real = {
        alias: pairs
        for alias, schema in tables.items()
        if (pairs := _real(schema, renames.get(alias, {})))
    }
    if not real:
        yield query
        return
    inputs = _Inputs({k: _columns(schema, real.get(k, {})) for k, schema in tables.items()})
    draft, given = Draft(query), set[str]()
    for keeps_inner_names in (False, True):
        if (text := inputs.rewrite(draft, keeps_inner_names)) and text not in given:
            given.add(text)
            yield text
    if (text := with_old_names(query, real)) not in given:
        yield text


def _real(schema: Schema, renames: Renames) -> Renames:
    return {c.name: renames[c.name] for c in schema if renames.get(c.name, c.name) != c.name}


def _columns(schema: Schema, renames: Renames) -> list[Column]:
    return [
        Column(0, c.name, renames.get(c.name, c.name), is_list=c.parsed_type.kind == "list")
        for c in schema
    ]


def _step_aside(draft: Draft, columns: Sequence[Column]) -> Renames:
    """Renames the lambdas' parameters that would hide a column, where they are declared."""
    new = {each.key(renamed=True) for each in columns if each.new != each.name}
    taken = {*new, *(each.key() for each in columns), *(each.name for each in draft.tokens)}
    parameters, declaring = {}, False
    for token in draft.tokens:
        if token.word in ("lambda", "for", ":", "in", ")"):
            declaring = token.word in ("lambda", "for")
        elif declaring and token.name in new:
            names = (f"{token.name}_{number}" for number in count(1))
            parameters[token.name] = next(each for each in names if each not in taken)
            draft.rename(token, parameters[token.name])
    return parameters


@dataclass(frozen=True)
class _Inputs:
    tables: Mapping[str, Sequence[Column]]
    row: Sequence[Column] = ()
    """The columns that a formula sees without a FROM."""

    @cached_property
    def changed(self) -> frozenset[str]:
        """The old names and the new."""
        columns = (c for each in (*self.tables.values(), self.row) for c in each if c.new != c.name)
        return frozenset(fold(name) for each in columns for name in (each.name, each.new))

    def rewrite(
        self, draft: Draft, keeps_inner_names: bool = False, parameters: Renames | None = None
    ) -> str | None:
        try:
            reader = QueryReader(draft, self.changed, parameters or {}, keeps_inner_names)
            before = self._trace(reader, renamed=False)
            text = draft.edited()
            checker = QueryReader(draft if text == draft.text else Draft(text), self.changed)
            return text if self._trace(checker, renamed=True) == before else None
        except (Refused, Uncertain, RecursionError):
            return None
        finally:
            draft.forget_edits()

    def _trace(self, reader: QueryReader, renamed: bool) -> list[Hashable]:
        def table(columns: Sequence[Column]) -> Relation:
            known = [replace(each, name=each.new) if renamed else each for each in columns]
            return reader.as_table(Relation(known), "", ())

        row = Scope(sources=Sources(table(self.row).columns))
        tables = {fold(alias): table(columns) for alias, columns in self.tables.items()}
        reader.query(reader.draft.tree, row, tables)
        return reader.trace
