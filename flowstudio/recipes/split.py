"""Split: each row goes to the first part that takes it, or else to the remainder, in its order."""

import json
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Note, Rows, Settings
from flowstudio.recipes.conditions import Condition, Conditions, FormulaCondition
from flowstudio.recipes.fields import Given
from flowstudio.recipes.positions import Positioned, ascending, at_most, over
from flowstudio.recipes.sampling import ratio_of, share_of_rows, shuffled
from flowstudio.recipes.sql_guard import parse
from flowstudio.recipes.sql_text import with_variables

_RANDOM_CALL = re.compile(r'"function_name": "(random|gen_random_uuid|uuid|uuidv\d)"', re.I)


class SplitPart(Conditions):
    values: tuple[Given, ...] = ()
    """Null among them stands for the rows without a value."""
    ratio: Given = None
    discard: bool = False
    """Whether it has no output. It still takes its rows, so the other parts keep theirs."""


class SplitSettings(Settings):
    by: Literal["value", "filter", "ratio"] = "value"
    column: Text = ""
    seed: Given = 1
    parts: tuple[SplitPart, ...] = ()
    remainder: bool = True
    """Whether a last output gets the rows that no part takes."""

    @property
    def output_count(self) -> tuple[int, int]:  # type: ignore[override]
        """Outputs go by position, so with one too few, others would get the wrong rows."""
        return len(self._kept()), len(self._kept())

    def queries(self, context: Context) -> tuple[str, ...]:
        tests = self._tests(context)
        # The parts after one have no say in what it gets.
        queries = (self._rows(context, tests[: part + 1], [part]) for part in self._kept())
        return tuple(map(trees.render, queries))

    def notes(self, context: Context) -> Sequence[Note]:
        lost = sorted({*range(len(self.parts) + 1)} - {*self._kept()})
        if not lost:
            return ()
        rows = self._rows(context, self._tests(context), lost)
        query = exp.select(trees.call("count", exp.Star())).from_(rows.subquery())
        return [Note("settings.remainder", trees.render(query), _going_nowhere)]

    def _kept(self) -> list[int]:
        """For each output, the number of its part. The remainder's follows the last."""
        kept = [index for index, part in enumerate(self.parts) if not part.discard]
        return [*kept, len(self.parts)] if self.remainder else kept

    def _rows(self, context: Context, tests: list[exp.Expr], parts: list[int]) -> exp.Select:
        branches = [exp.If(this=test.copy(), true=exp.convert(n)) for n, test in enumerate(tests)]
        part = exp.Case(ifs=branches, default=exp.convert(len(self.parts)))
        chosen = exp.In(this=part, expressions=[*map(exp.convert, parts)])
        if self.by != "ratio":
            return trees.select_all(context.tables[0]).where(chosen)
        rows = Positioned(context.tables[0])
        return rows.select().qualify(chosen).order_by(*ascending([rows.position]))

    def _tests(self, context: Context) -> list[exp.Expr]:
        if not self.parts:
            raise Broken("Add a part.", field="settings.parts")
        if self.by == "ratio":
            return self._by_ratio(context)
        test = self._by_value if self.by == "value" else _by_filter
        return [test(part, context, f"settings.parts.{n}") for n, part in enumerate(self.parts)]

    def _by_value(self, part: SplitPart, context: Context, field: str) -> exp.Expr:
        [table] = context.tables
        column = table.column(self.column, "settings.column")
        if not part.values:
            raise Broken("Choose the values of each part.", field=f"{field}.values")
        tests = []
        if values := tuple(each for each in part.values if each is not None):
            among = Condition(column=column.name, operator="in", values=values)
            try:
                tests.append(among.tree(table, context, "settings"))
            except Broken as error:
                raise Broken(error.message, field=f"{field}.values") from None
        if None in part.values:
            tests.append(exp.Is(this=trees.column(column.name), expression=exp.null()))
        return exp.or_(*tests)

    def _by_ratio(self, context: Context) -> list[exp.Expr]:
        order = shuffled(
            Positioned(context.tables[0]), context.whole_number(self.seed, "settings.seed")
        )
        total, tests = Fraction(), []
        for index, part in enumerate(self.parts):
            field = f"settings.parts.{index}.ratio"
            if (total := total + ratio_of(part.ratio, context, field)) > 1:
                percent = f"{float(total * 100):.15g}%"
                raise Broken(f"The shares add up to {percent}, which is over 100%.", field=field)
            tests.append(at_most(over(exp.RowNumber(), order=order), share_of_rows(total)))
        return tests


def _by_filter(part: SplitPart, context: Context, field: str) -> exp.Expr:
    test = part.tree(context.tables[0], context, field)
    _check_repeatable(part, context, field)
    return test


def _check_repeatable(group: Conditions, context: Context, field: str) -> None:
    """Each output has its own query, so a random formula would put a row into several."""
    for index, each in enumerate(group.conditions):
        at = f"{field}.conditions.{index}"
        if isinstance(each, Conditions):
            _check_repeatable(each, context, at)
        elif isinstance(each, FormulaCondition):
            code = with_variables(str(each.formula), context.variables)
            if found := _RANDOM_CALL.search(json.dumps(parse(f"SELECT {code}"))):
                raise Broken(
                    f"With {found[1]}(), a row could land in several outputs. "
                    "Split by ratio instead.",
                    field=f"{at}.formula",
                )


def _going_nowhere(rows: Rows) -> str | None:
    [[count]] = rows
    if not count:
        return None
    return f"{count:,} {'row goes' if count == 1 else 'rows go'} to no output."
