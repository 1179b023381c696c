"""Steps that look for something within text."""

import re
from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Column, Text
from flowstudio.core.types import Type
from flowstudio.recipes.fields import Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import TEXT, Chain, Output
from flowstudio.recipes.prepare.patterns import checked_pattern, parts_of
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    STRING,
    call,
    case,
    cell,
)


class FindReplaceStep(Step):
    type: Literal["find_replace"]
    columns: tuple[Text, ...] = ()
    mode: Literal["text", "whole_cell", "pattern"] = "text"
    find: Template = ""
    replacement: Template = ""
    r"""With a pattern, `\1` is its first group."""
    ignore_case: bool = False

    def apply(self, chain: Chain) -> None:
        columns = chain.columns(self.columns, TEXT)
        pattern, replacement = self._rewrite(chain)

        def replaced(column: Column) -> exp.Expr:
            if self.mode != "whole_cell" or replacement:
                return call("regexp_replace", cell(column).tree, pattern, replacement, "g")
            is_found = call("regexp_matches", cell(column).tree, pattern)
            return case((is_found, exp.Null()), otherwise=cell(column).tree)

        pairs = zip(self.columns, columns, strict=True)
        chain.update({name: Typed(replaced(each), STRING) for name, each in pairs})

    def _rewrite(self, chain: Chain) -> tuple[str, str]:
        """Each mode as a pattern and its replacement."""
        replacement = chain.context.text(self.replacement)
        if self.mode != "pattern":
            if not (found := re.escape(chain.context.text(self.find))):
                raise chain.broken("find", "Enter the text to find.")
            found = f"^{found}$" if self.mode == "whole_cell" else found
            return f"(?i){found}" if self.ignore_case else found, replacement.replace("\\", "\\\\")
        pattern = checked_pattern(self.find, chain, "find", self.ignore_case)
        for escaped in re.findall(r"\\(.?)", replacement, re.S):
            if not re.fullmatch(r"[0-9\\]", escaped):
                raise chain.broken(
                    "replacement", r"Write \1 for the first group, and \\ for a backslash."
                )
            if escaped != "\\" and int(escaped) > len(pattern.groups):
                raise chain.broken("replacement", f"The pattern has no group {escaped}.")
        return pattern.text, replacement


class SplitColumnStep(Step):
    type: Literal["split_column"]
    column: Text = ""
    mode: Literal["text", "pattern"] = "text"
    separator: Template = ""
    outputs: tuple[Text, ...] = ("", "")
    """A new column for each part. A blank name is the column's and the part's number."""
    rest: Literal["keep", "drop"] = "keep"
    """Further parts stay in the last output, or are dropped."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=TEXT)
        text = cell(column).tree
        [parts] = chain.aside([parts_of(text, self.separator, self.mode == "pattern", chain)])
        if not (count := len(self.outputs)):
            raise chain.broken("outputs", "Enter at least one column for the parts.")
        values = [call("list_extract", parts, number) for number in range(1, count + 1)]
        if self.rest == "keep":
            rest = self._rest(text, parts, chain.context.text(self.separator))
            values[-1] = case((call("len", parts) > count, rest), otherwise=values[-1])
        outputs = [
            Output(name or f"{column.name}_{n + 1}", f"outputs.{n}", Typed(values[n], STRING))
            for n, name in enumerate(self.outputs)
        ]
        chain.add(outputs, column.name, [column.name])

    def _rest(self, text: exp.Expr, parts: exp.Expr, separator: str) -> exp.Expr:
        """From the last output's part on, with the separators as they were written."""
        count = len(self.outputs)
        if self.mode == "text":
            return call("array_to_string", call("list_slice", parts, count, -1), separator)
        before = (
            call("array_to_string", call("list_slice", each, 1, count - 1), "")
            for each in (parts, call("regexp_extract_all", text, separator))
        )
        return call("substr", text, call("length", call("concat", *before)) + 1)


class ExtractPatternStep(Step):
    type: Literal["extract_pattern"]
    column: Text = ""
    pattern: Template = ""
    """Each group gives a new column. Without groups, the whole match does."""
    outputs: tuple[Text, ...] = ()
    """Their names. By default a group's own name, or the column's and the group's number."""
    ignore_case: bool = False
    all_matches: bool = False
    """Whether to give a list of all matches, in place of the first."""

    def apply(self, chain: Chain) -> None:
        column = chain.column(self.column, needs=TEXT)
        pattern = checked_pattern(self.pattern, chain, "pattern", self.ignore_case)
        groups = dict(enumerate(pattern.groups, 1)) or {0: ""}
        if any(self.outputs[len(groups) :]):
            gives = "one column" if len(groups) == 1 else f"{len(groups)} columns"
            raise chain.broken("outputs", f"The pattern gives {gives}, and more are named.")
        named, outputs = dict(enumerate(self.outputs)), []
        for index, (group, own_name) in enumerate(groups.items()):
            # Unlike regexp_extract, this tells no match from an empty one.
            matches = call("regexp_extract_all", cell(column).tree, pattern.text, group)
            value = Typed(matches, Type("list", parts=(STRING,)))
            if not self.all_matches:
                value = Typed(call("list_extract", matches, 1), STRING)
            name = named.get(index) or own_name or f"{column.name}_{index + 1}"
            outputs.append(Output(name, f"outputs.{index}", value))
        chain.add(outputs, column.name, [column.name])
