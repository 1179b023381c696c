"""Steps that turn columns into rows, and rows into columns."""

from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Column, Schema, Text
from flowstudio.core.types import Type
from flowstudio.recipes.fields import Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.pivoting import Pivoting
from flowstudio.recipes.prepare.chain import Chain, Needs
from flowstudio.recipes.prepare.constants import shared_type
from flowstudio.recipes.prepare.conversion import Attempt, exactly, or_failure
from flowstudio.recipes.prepare.patterns import parts_of
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    STRING,
    call,
    case,
    cell,
    is_empty,
    trimmed,
)

_SPLITTABLE = Needs(("string", "list"), "text or lists", "Change type")


class UnpivotStep(Step):
    type: Literal["unpivot"]
    columns: tuple[Text, ...] = ()
    """Each gives a row."""
    all_but: bool = False
    """Whether `columns` are instead those that stay, while all others give a row."""
    name_output: Text = "name"
    value_output: Text = "value"
    drop_empty: bool = False

    def apply(self, chain: Chain) -> None:
        listed = chain.columns(self.columns) if self.columns or not self.all_but else []
        folded = (
            [each for each in chain.table.columns if each not in listed] if self.all_but else listed
        )
        if not folded:
            raise chain.broken("columns", "No column is left to turn into rows.")
        names, kind = (
            [each.name for each in folded],
            shared_type(each.parsed_type for each in folded),
        )
        staying = {name: value for name, value in chain.cells().items() if name not in names}
        chain.check_names(
            [(self.name_output, "name_output"), (self.value_output, "value_output")], staying
        )
        values = (exactly(each.name, cell(each), kind, chain, "columns") for each in folded)
        made = {
            self.name_output: Typed(call("unnest", call("list_value", *names)), STRING),
            self.value_output: Typed(call("unnest", call("list_value", *values)), kind),
        }
        chain.select(staying | made, replaced=made)
        if self.drop_empty:
            chain.keep_rows(exp.not_(is_empty(chain.cells()[self.value_output])))

    def removes(self, name: str) -> bool:
        return (name in self.columns) != self.all_but

    def names_as_values(self, columns: Schema) -> list[str]:
        return [each.name for each in columns if self.removes(each.name)]


class PivotStep(Pivoting, Step):
    type: Literal["pivot"]

    def apply(self, chain: Chain) -> None:
        query = self.tree(chain.table, chain.context, chain.field)
        chain.pass_on(self.left_out(chain.table, chain.context, chain.field))
        chain.reshape(query, kept=self.keys)

    def removes(self, name: str) -> bool:
        return name not in self.keys


class SplitIntoRowsStep(Step):
    type: Literal["split_into_rows"]
    column: Text = ""
    """Text, or a list, which needs no `mode` or `separator`."""
    mode: Literal["text", "pattern", "json_array"] = "text"
    separator: Template = ","
    trim: bool = True
    """Whether to remove white space around each part of a text."""
    drop_empty: bool = False
    """Otherwise a cell without parts keeps its row."""
    output: Text = ""
    """By default the column itself."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=_SPLITTABLE)
        parts, kind = self._parts(column, chain)
        [parts] = chain.aside([parts])
        if not self.drop_empty:
            parts = case((call("len", parts) > 0, parts), otherwise=call("list_value", exp.null()))
        [part] = chain.aside([call("unnest", parts)])
        if self.trim and column.parsed_type == STRING and self.mode != "json_array":
            part = trimmed(part)
        if self.drop_empty:
            chain.keep_rows(exp.not_(is_empty(Typed(part, kind))))
        chain.write(column, self.output, Typed(part, kind))

    def _parts(self, column: Column, chain: Chain) -> tuple[exp.Expr, Type]:
        """A list, and the type of its entries."""
        value, kind = cell(column)
        if kind != STRING:
            return value, kind.parts[0]
        if self.mode != "json_array":
            return parts_of(value, self.separator, self.mode == "pattern", chain), STRING
        is_array = call("try", call("json_type", value)).isin("ARRAY", "NULL")
        entries = Typed(
            case((is_array, call("json_extract_string", value, "$[*]"))),
            Type("list", parts=(STRING,)),
        )
        return or_failure(
            Attempt(column.name, cell(column), entries, "a JSON array"), chain
        ).tree, STRING
