"""Steps that tidy and join text."""

from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Text
from flowstudio.recipes.fields import Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import TEXT, Chain, Output
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    STRING,
    WHITE_SPACE,
    as_string,
    call,
    cell,
    function_of,
    trimmed,
)

_CAPITALIZED = {
    "title": r"[\pL\pN][\pL\pN\pM'\x{2019}]*",
    "sentence": r"[\pL\pN].*?(?:[.!?]\s|$)",
}


class ConcatenateStep(Step):
    type: Literal["concatenate"]
    columns: tuple[Text, ...] = ()
    separator: Template = " "
    skip_empty: bool = True
    """Otherwise an empty cell keeps its place between separators."""
    output: Text = ""
    """A new column, or one of `columns` to replace."""

    def apply(self, chain: Chain) -> None:
        texts = [as_string(cell(each)) for each in chain.columns(self.columns)]
        parts = (call("nullif" if self.skip_empty else "ifnull", each, "") for each in texts)
        joined = call("concat_ws", chain.context.text(self.separator), *parts)
        value = call("nullif", joined, "") if self.skip_empty else joined
        chain.add([Output(self.output, "output", Typed(value, STRING))], may_replace=self.columns)


class TrimStep(Step):
    type: Literal["trim"]
    columns: tuple[Text, ...] = ()
    side: Literal["both", "start", "end"] = "both"
    characters: Template = ""
    """Those to remove. By default every kind of white space."""
    collapse_spaces: bool = False
    """Whether each run of white space within the text becomes one space."""

    def apply(self, chain: Chain) -> None:
        characters, values = chain.context.text(self.characters) or WHITE_SPACE, {}
        for column in chain.columns(self.columns, TEXT):
            text = trimmed(cell(column).tree, self.side, characters)
            if self.collapse_spaces:
                text = call("regexp_replace", text, f"[{WHITE_SPACE}]+", " ", "g")
            values[column.name] = Typed(text, STRING)
        chain.update(values)


class ChangeCaseStep(Step):
    type: Literal["change_case"]
    columns: tuple[Text, ...] = ()
    case: Literal["lower", "upper", "title", "sentence"] = "lower"

    def apply(self, chain: Chain) -> None:
        columns = chain.columns(self.columns, TEXT)
        chain.update({each.name: Typed(self._changed(cell(each).tree), STRING) for each in columns})

    def _changed(self, text: exp.Expr) -> exp.Expr:
        if self.case not in _CAPITALIZED:
            return call(self.case, text)
        pieces = call("regexp_extract_all", call("lower", text), f"(?s){_CAPITALIZED[self.case]}|.")
        capital = function_of(
            lambda piece: call(
                "concat", call("upper", call("left", piece, 1)), call("substr", piece, 2)
            )
        )
        return call("array_to_string", call("list_transform", pieces, capital), "")
