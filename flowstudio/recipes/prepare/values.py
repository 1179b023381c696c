"""Steps that compute a column of any type."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Column, Text
from flowstudio.core.values import Value
from flowstudio.recipes.conditions import Conditions
from flowstudio.recipes.fields import Formula, Given
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import Chain, Output
from flowstudio.recipes.prepare.constants import Constant, chosen_type, shared_type
from flowstudio.recipes.prepare.conversion import OnMisfit, attempt, exactly, settled
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import STRING, call, case, cell, is_empty


class ChangeTypeStep(Step):
    type: Literal["change_type"]
    columns: tuple[Text, ...] = ()
    to: Text = ""
    """A column type, such as `integer` or `decimal(18,2)`."""
    on_misfit: OnMisfit = "fail"
    """`set_null` also counts the values that do not fit, in a warning."""

    def apply(self, chain: Chain) -> None:
        columns, to = chain.columns(self.columns), chosen_type(self.to, chain, "to")
        attempts = [attempt(each.name, cell(each), to, chain, "to") for each in columns]
        chain.update(dict(zip(self.columns, settled(attempts, self.on_misfit, chain), strict=True)))


class FormulaStep(Step):
    type: Literal["formula"]
    formula: Formula = ""
    output: Text = ""
    """A new column, or one to replace."""

    def apply(self, chain: Chain) -> None:
        value = chain.formula(self.formula, "formula")
        chain.add([Output(self.output, "output", value)], may_replace=[self.output])


class Outcome(Value):
    source: Literal["value", "column", "formula"] = "value"
    """Which of the other settings counts."""
    value: Given = None
    column: Text = ""
    formula: Formula = ""

    def resolved(self, chain: Chain, key: str) -> Typed | Constant:
        if self.source == "value":
            return Constant.of(self.value, chain, f"{key}.value")
        if self.source == "column":
            return cell(chain.column(self.column, f"{key}.column"))
        return chain.formula(self.formula, f"{key}.formula")


class IfBranch(Conditions):
    then: Outcome = Outcome()


class IfThenElseStep(Step):
    type: Literal["if_then_else"]
    branches: tuple[IfBranch, ...] = ()
    """The first whose conditions hold gives the value."""
    otherwise: Outcome = Outcome()
    output: Text = ""
    """A new column, or one to replace."""
    output_type: Text = ""
    """By default the type that the outcomes share."""

    def apply(self, chain: Chain) -> None:
        if not self.branches:
            raise chain.broken("branches", "Enter at least one condition.")
        tests, outcomes = [], []
        for index, each in enumerate(self.branches):
            tests.append(each.tree(chain.table, chain.context, chain.at(f"branches.{index}")))
            outcomes.append(each.then.resolved(chain, f"branches.{index}.then"))
        outcomes.append(self.otherwise.resolved(chain, "otherwise"))
        value = _choice(tests, outcomes, self.output or "The result", self.output_type, chain)
        chain.add([Output(self.output, "output", value)], may_replace=[self.output])


class ValueMapping(Value):
    value: Given = None
    """Null stands for an empty cell."""
    to: Given = None


class MapValuesStep(Step):
    type: Literal["map_values"]
    column: Text = ""
    mappings: tuple[ValueMapping, ...] = ()
    ignore_case: bool = False
    others: Literal["keep", "set_null", "value"] = "keep"
    """What becomes of values that are not listed."""
    other_value: Given = None
    """For `others: value`."""
    output: Text = ""
    """By default the column itself."""
    output_type: Text = ""
    """By default the type that the new values share with those that are kept."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column)
        if not self.mappings:
            raise chain.broken("mappings", "Enter at least one value to replace.")
        outcomes: list[Typed | Constant] = [
            Constant.of(each.to, chain, f"mappings.{index}.to")
            for index, each in enumerate(self.mappings)
        ]
        other = self.other_value if self.others == "value" else None
        outcomes.append(
            cell(column) if self.others == "keep" else Constant.of(other, chain, "other_value")
        )
        tests, name = self._tests(column, chain), self.output or column.name
        chain.write(column, self.output, _choice(tests, outcomes, name, self.output_type, chain))

    def _tests(self, column: Column, chain: Chain) -> list[exp.Expr]:
        subject, tests, seen = cell(column), [], set()
        folds = self.ignore_case and subject.type == STRING
        for index, each in enumerate(self.mappings):
            value = Constant.of(each.value, chain, key := f"mappings.{index}.value")
            literal, text = value.tree(subject.type, column.name), value.text or ""
            same = Decimal(text) if text and subject.type.numeric and not value.varies else text
            if (same := text.lower() if folds else same) in seen and not value.varies:
                raise chain.broken(key, f"{text or 'The empty cell'} is listed twice.")
            seen.add(same)
            if not text:
                tests.append(is_empty(subject))
            elif folds:
                tests.append(call("lower", subject.tree).eq(call("lower", literal)))
            else:
                tests.append(subject.tree.eq(literal))
        return tests


def _choice(
    tests: Sequence[exp.Expr],
    outcomes: Sequence[Typed | Constant],
    name: str,
    wanted: str,
    chain: Chain,
) -> Typed:
    """The outcome of the first test that holds. There is one more, for when none does."""
    if wanted:
        kind = chosen_type(wanted, chain, "output_type")
    else:
        kind = shared_type(
            (each.type for each in outcomes if isinstance(each, Typed)),
            [each for each in outcomes if isinstance(each, Constant)],
        )
    *values, otherwise = (
        each.tree(kind, name)
        if isinstance(each, Constant)
        else exactly(name, each, kind, chain, "output_type")
        for each in outcomes
    )
    return Typed(case(*zip(tests, values, strict=True), otherwise=otherwise), kind)
