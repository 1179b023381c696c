"""Pivoting, for the recipe and for the Prepare step: a column's values become columns."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Self

from sqlglot import exp

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Column, Schema, Text
from flowstudio.core.values import Value
from flowstudio.core.variables import as_text
from flowstudio.recipes import trees
from flowstudio.recipes.aggregates import (
    ROWS,
    Aggregate,
    at_place,
    check_labels,
    grouped,
    key_names,
)
from flowstudio.recipes.base import Context, Note, Rows, Table
from flowstudio.recipes.conditions import literal_for, unless
from flowstudio.recipes.fields import Given
from flowstudio.recipes.following import Renaming

MOST_VALUES = 1_000
_NAMED_IN_A_WARNING = 5
# Data can hold these, though no condition would compare with them.
_UNUSUAL = {
    "float": ("nan", "-nan", "inf", "-inf"),
    **dict.fromkeys(("date", "timestamp", "timestamptz"), ("infinity", "-infinity")),
    "time": ("24:00:00",),
}


class Pivoting(Value):
    """In its methods, `field` is the path of these settings, and the queries read `table.name`."""

    keys: tuple[Text, ...] = ()
    """The output has a row for each of their combinations."""
    column: Text = ""
    values: tuple[Scalar, ...] = ()
    """Those of `column` that get columns, in order. They are data, so `${name}` is only text."""
    aggregates: tuple[Aggregate, ...] = ()
    max_values: Given = 100

    def tree(self, table: Table, context: Context, field: str) -> exp.Select:
        """Sorted by the keys. All of its columns but the keys are new."""
        query = self._pivoted(self.values, table, context, field)
        if not self.values:
            raise Broken("Choose the values that become columns.", field=f"{field}.values")
        return query

    def left_out(self, table: Table, context: Context, field: str) -> Note:
        """Warns of the values that are not listed."""
        column = self._column(table, field)
        query = self._unlisted(table, context, field).limit(_NAMED_IN_A_WARNING)

        def say(found: Rows) -> str | None:
            if not found:
                return None
            _, count, rows = found[0]
            names = ", ".join(f'"{text}"' if text else _label(text) for text, *_ in found)
            more = f" and {count - len(found):,} more" if count > len(found) else ""
            return (
                f"The pivot leaves out {rows:,} {'row' if rows == 1 else 'rows'} whose "
                f"{column.name} is not among its values: {names}{more}. Refresh the values to "
                f"include {'it' if rows == 1 else 'them'}."
            )

        return Note(f"{field}.values", trees.render(query), say)

    def renames_in(
        self, declared: Schema | None, new: "Pivoting", renaming: Renaming
    ) -> dict[str, str]:
        """Where only a run tells the values: what `new` will call the columns of the last run."""
        names, count = [each.name for each in declared or ()], len(self.keys)
        pairs = [*zip(self.keys, new.keys, strict=True)]
        if names[:count] == [*self.keys]:
            suffixes = [*zip(self._suffixes(), new._suffixes(), strict=True)]
            wanted = []
            for index, name in enumerate(names[count:]):
                old, now = suffixes[index % len(suffixes)]
                # It is numbered if its name was taken.
                found = re.fullmatch(rf"(.*){re.escape(old)}(_\d+)?", name, re.S) if old else None
                wanted.append(found[1] + now if found else name)
            pairs += zip(names[count:], _distinct(wanted, new.keys), strict=True)
            renaming.remarks.extend(
                f'If "{name}" holds the value "{key}", its next run takes the number off its name.'
                for key in self.keys
                for name in wanted
                if key not in new.keys and name.casefold() == f"{key}_2".casefold()
            )
        return {old: now for old, now in pairs if old != now}

    def extended(
        self, table: Table, context: Context, field: str, ask: Callable[[str], Rows]
    ) -> Self:
        """Those that are listed keep their places, since other partitions may still have them."""
        limit = self._limit(context, field)
        found = ask(trees.render(self._unlisted(table, context, field).limit(limit)))
        if found and (count := len(self.values) + found[0][1]) > limit:
            raise DataError(
                f"{self.column} has {count:,} values, and the pivot's limit is {limit:,}. "
                "Raise the limit, or list the values to keep.",
                field=f"{field}.max_values",
            )
        return self.but(values=(*self.values, *(text for text, *_ in found)))

    def _unlisted(self, table: Table, context: Context, field: str) -> exp.Select:
        column = self._column(table, field)
        subject = trees.column(column.name, ROWS)
        literals = self._literals(self.values, column, context, field)
        known = [each for each in literals if not isinstance(each, exp.Null)]
        listed: exp.Expr = exp.In(this=subject, expressions=known) if known else exp.false()
        if None in self.values:
            listed = exp.or_(listed, exp.Is(this=subject.copy(), expression=exp.null()))
        return self._counted(table, field).where(unless(listed))

    def _column(self, table: Table, field: str) -> Column:
        column = table.column(self.column, f"{field}.column")
        if column.parsed_type.nested or column.type == "binary":
            raise Broken(
                f"{column.name} is of type {column.type}, whose values cannot name columns.",
                field=f"{field}.column",
            )
        return column

    def _limit(self, context: Context, field: str) -> int:
        return context.whole_number(self.max_values, f"{field}.max_values", 1, MOST_VALUES)

    def _counted(self, table: Table, field: str) -> exp.Select:
        """The column's values as text, in order, each with the number of values and of rows."""
        subject = trees.column(self._column(table, field).name, ROWS)
        totals = ("count(*) OVER ()", "sum(count(*)) OVER ()")
        query = exp.select(exp.cast(subject, "text"), *totals).from_(trees.table(table, ROWS))
        return query.group_by(subject.copy()).order_by(exp.Ordered(this=subject.copy()))

    def _literals(
        self, values: Sequence[Scalar], column: Column, context: Context, field: str
    ) -> list[exp.Expr]:
        if len(values) > (limit := self._limit(context, field)):
            raise Broken(
                f"{len(values):,} values are listed, and the limit is {limit:,}. "
                "Remove some, or raise the limit.",
                field=f"{field}.max_values",
            )
        literals: dict[str | None, exp.Expr] = {}
        for index, text in enumerate(map(_text, values)):
            if text in literals:
                raise Broken(f"{_label(text)} is listed twice.", field=f"{field}.values.{index}")
            literals[text] = _literal(text, column, f"{field}.values.{index}")
        return [*literals.values()]

    def _suffixes(self) -> list[str]:
        if len(self.aggregates) == 1 and not self.aggregates[0].name:
            return [""]
        return [f"_{each.label}" for each in self.aggregates]

    def _pivoted(
        self, values: Sequence[Scalar], table: Table, context: Context, field: str
    ) -> exp.Select:
        keys, column = key_names(self.keys, table, f"{field}.keys"), self._column(table, field)
        if column.name in keys:
            raise Broken(
                f"{column.name} cannot give both the rows and the columns.", field=f"{field}.column"
            )
        literals = self._literals(values, column, context, field)
        if not self.aggregates:
            raise Broken("Choose at least one aggregate.", field=f"{field}.aggregates")
        cells = grouped(
            table, [*keys, column.name], self.aggregates, context, f"{field}.aggregates"
        )
        check_labels([each.label for each in self.aggregates], (), f"{field}.aggregates")

        def cell(literal: exp.Expr, index: int) -> exp.Expr:
            matches = exp.NullSafeEQ(this=at_place(len(keys)), expression=literal.copy())
            only = exp.If(this=matches, true=at_place(len(keys) + 1 + index))
            found = trees.call("any_value", exp.Case(ifs=[only]))
            counts = self.aggregates[index].function in ("count", "count_distinct")
            return trees.call("ifnull", found, exp.Literal.number(0)) if counts else found

        suffixes = self._suffixes()
        wanted = [_label(_text(value)) + suffix for value in values for suffix in suffixes]
        made = (cell(each, index) for each in literals for index in range(len(suffixes)))
        columns: list[tuple[str, exp.Expr]] = [(key, at_place(n)) for n, key in enumerate(keys)]
        columns += zip(_distinct(wanted, keys), made, strict=True)
        query = exp.select(
            *(exp.Alias(this=value, alias=trees.name(label)) for label, value in columns)
        ).from_(cells.subquery(trees.name(ROWS)), copy=False)
        if keys:
            query.group_by(*map(at_place, range(len(keys))), copy=False)
            query.order_by(*(exp.Ordered(this=at_place(n)) for n in range(len(keys))), copy=False)
        return query


def _text(value: Scalar) -> str | None:
    return None if value is None else as_text(value)


def _label(text: str | None) -> str:
    return "(null)" if text is None else text.replace("\0", "\N{SYMBOL FOR NULL}") or "(empty)"


def _literal(text: str | None, column: Column, field: str) -> exp.Expr:
    if text is None:
        return exp.null()
    if text in _UNUSUAL.get(column.type, ()):
        return trees.cast(trees.text(text), column.parsed_type)
    if "\0" in text and column.type == "string":
        nul = trees.call("chr", exp.Literal.number(0))
        return trees.call("concat_ws", nul, *map(trees.text, text.split("\0")))
    return literal_for(column, text, field)


def _distinct(wanted: Sequence[str], keys: Sequence[str]) -> Iterator[str]:
    """Numbers a name that is taken, letter case aside, and never into another that is wanted."""
    given = {key.casefold() for key in keys}
    reserved = given | {name.casefold() for name in wanted}
    for name in wanted:
        if name.casefold() in given:
            number = 2
            while f"{name}_{number}".casefold() in reserved:
                number += 1
            name = f"{name}_{number}"
        given.add(name.casefold())
        reserved.add(name.casefold())
        yield name
