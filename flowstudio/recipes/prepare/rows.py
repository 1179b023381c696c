"""Steps that drop or mark rows."""

from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Text
from flowstudio.recipes.conditions import Conditions, unless
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import Chain, Output
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import BOOLEAN, call, cell, is_empty


class FilterRowsStep(Conditions, Step):
    type: Literal["filter_rows"]
    action: Literal["keep", "remove"] = "keep"

    def apply(self, chain: Chain) -> None:
        test = self.tree(chain.table, chain.context, chain.field)
        chain.keep_rows(test if self.action == "keep" else unless(test))


class FlagRowsStep(Conditions, Step):
    type: Literal["flag_rows"]
    output: Text = ""
    """A new column: true where the conditions hold, and false elsewhere."""

    def apply(self, chain: Chain) -> None:
        flag = call("ifnull", self.tree(chain.table, chain.context, chain.field), exp.false())
        chain.add([Output(self.output, "output", Typed(flag, BOOLEAN))])


class RemoveEmptyRowsStep(Step):
    type: Literal["remove_empty_rows"]
    columns: tuple[Text, ...] | None = None
    """Null is all columns, later ones included."""
    match: Literal["all", "any"] = "all"
    """A row goes if all of these cells are empty, or if any is."""

    def apply(self, chain: Chain) -> None:
        columns = chain.table.columns if self.columns is None else chain.columns(self.columns)
        # A list, since a chain of ANDs over a wide table would be too deep for the parser.
        filled = call("list_value", *(exp.not_(is_empty(cell(each))) for each in columns))
        if self.match == "all":
            chain.keep_rows(call("list_contains", filled, exp.true()))
        else:
            chain.keep_rows(exp.not_(call("list_contains", filled, exp.false())))
