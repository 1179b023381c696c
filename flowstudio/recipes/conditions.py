"""Conditions on a row: a column, an operator and values; a formula; or a group of conditions."""

import re
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Tag
from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Column, Text
from flowstudio.core.values import UNTAGGED, Value
from flowstudio.core.variables import PARTITION, REFERENCE, StandIn, as_text, expand
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.fields import Formula, Given
from flowstudio.recipes.formulas import condition_formula

COMPARISONS: Mapping[str, type[exp.Binary]] = {
    "=": exp.EQ,
    "!=": exp.NEQ,
    "<": exp.LT,
    "<=": exp.LTE,
    ">": exp.GT,
    ">=": exp.GTE,
}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,3})?", re.ASCII)
_MOMENTS: Mapping[str, tuple[Callable[[str], date | time], str]] = {
    "date": (date.fromisoformat, "2024-12-31"),
    "time": (time.fromisoformat, "18:30"),
    "timestamp": (datetime.fromisoformat, "2024-12-31 18:30"),
    "timestamptz": (datetime.fromisoformat, "2024-12-31 18:30+01:00"),
}


class Condition(Value):
    column: Text
    operator: Literal[
        "=",
        "!=",
        "<",
        "<=",
        ">",
        ">=",
        "in",
        "not_in",
        "contains",
        "not_contains",
        "starts_with",
        "ends_with",
        "empty",
        "not_empty",
    ] = "="
    value: Given = None
    values: tuple[Given, ...] = ()
    """For `in` and `not_in`."""

    def tree(self, table: Table, context: Context, field: str) -> exp.Expr:
        column = table.column(self.column, f"{field}.column")
        negated = self.operator.startswith("not_") or self.operator == "!="
        operator = "=" if self.operator == "!=" else self.operator.removeprefix("not_")
        test = self._test(operator, column, context.variables, f"{field}.value")
        return unless(test) if negated else test

    def _test(
        self, operator: str, column: Column, variables: Mapping[str, Scalar], field: str
    ) -> exp.Expr:
        def text_of(value: Scalar) -> str:
            if value is None:
                raise Broken("Enter a value.", field=field)
            return expand(as_text(value), variables)

        def targets(value: Scalar) -> list[Scalar]:
            names = REFERENCE.findall(value) if isinstance(value, str) else ()
            return [variables[name] for name in names if name.startswith(PARTITION)]

        def is_null(value: Scalar) -> bool:
            return targets(value) == [None] and bool(REFERENCE.fullmatch(str(value)))

        def literal(value: Scalar) -> exp.Expr:
            if is_null(value) or any(isinstance(each, StandIn) for each in targets(value)):
                return exp.null()
            return literal_for(column, text_of(value), field)

        subject = trees.column(column.name)
        lacks_value = exp.Is(this=subject.copy(), expression=exp.null())
        as_string = exp.cast(subject, "text")
        if operator == "empty":
            return exp.EQ(
                this=trees.call("ifnull", as_string, trees.text("")), expression=trees.text("")
            )
        if operator == "in":
            if not self.values:
                raise Broken("Enter at least one value.", field=field)
            among = exp.In(this=subject, expressions=[*map(literal, self.values)])
            return exp.or_(among, lacks_value) if any(map(is_null, self.values)) else among
        if is_null(self.value):  # The null partition is that of the rows without a value.
            return lacks_value if operator == "=" else exp.false()
        if operator in COMPARISONS:
            return COMPARISONS[operator](this=subject, expression=literal(self.value))
        return trees.call(operator, as_string, trees.text(text_of(self.value)))


class FormulaCondition(Value):
    formula: Formula

    def tree(self, table: Table, context: Context, field: str) -> exp.Expr:
        return condition_formula(self.formula, table, context, f"{field}.formula")


def _shape(data: Any) -> str:
    if isinstance(data, FormulaCondition) or (isinstance(data, dict) and "formula" in data):
        return "formula"
    if isinstance(data, dict):
        # Without its default values, as in a flow file, a group may have no keys at all.
        return "group" if not data or data.keys() & Conditions.model_fields else "single"
    return "group" if isinstance(data, Conditions) else "single"


class Conditions(Value):
    match: Literal["all", "any"] = "all"
    conditions: tuple[
        Annotated[
            Annotated[Condition, Tag("single")]
            | Annotated[FormulaCondition, Tag("formula")]
            | Annotated["Conditions", Tag("group")],
            Discriminator(_shape),
            UNTAGGED,
        ],
        ...,
    ] = ()

    def tree(self, table: Table, context: Context, field: str) -> exp.Expr:
        if not self.conditions:
            raise Broken("Add a condition.", field=f"{field}.conditions")
        tests = [
            each.tree(table, context, f"{field}.conditions.{index}")
            for index, each in enumerate(self.conditions)
        ]
        return exp.paren((exp.and_ if self.match == "all" else exp.or_)(*tests))


def unless(test: exp.Expr) -> exp.Expr:
    """The opposite of a test. A null passes no test, so it passes every opposite."""
    return exp.not_(trees.call("ifnull", test, exp.false()))


def literal_for(column: Column, text: str, field: str) -> exp.Expr:
    """Checked here, because DuckDB would round the text 2.6 to fit a column of integers."""
    kind, word = column.parsed_type.kind, text.strip()

    def misfit(expected: str) -> Broken:
        return Broken(f'{column.name} holds {expected}, and "{text}" is not one.', field=field)

    if kind == "string":
        return trees.text(text)
    if column.parsed_type.numeric:
        if not _NUMBER.fullmatch(word):
            raise misfit("numbers, written like 1234.5")
        if kind == "float":
            return exp.cast(trees.text(word), "double")
        return exp.Literal.number(format(Decimal(word), "f"))
    if kind == "boolean":
        if word.lower() not in ("true", "false"):
            raise misfit("the values true and false")
        return exp.Boolean(this=word.lower() == "true")
    if kind not in _MOMENTS:
        raise Broken(f"A column of type {column.type} cannot be compared.", field=field)
    parse, example = _MOMENTS[kind]
    try:
        moment = parse(word)
        if kind != "timestamptz" and getattr(moment, "tzinfo", None):
            raise ValueError
    except ValueError:
        raise misfit(f"{kind}s, written like {example}") from None
    return exp.cast(trees.text(moment.isoformat()), kind, dialect="duckdb")
