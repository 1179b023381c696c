"""Steps that read numbers, and keep values within bounds."""

import re
from datetime import datetime, time
from decimal import Decimal
from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Column, Text
from flowstudio.core.types import Type
from flowstudio.recipes.fields import Given, Template
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import MOMENTS, NUMBERS, TEXT, Chain, Needs
from flowstudio.recipes.prepare.constants import Constant, chosen_type
from flowstudio.recipes.prepare.conversion import (
    OnMisfit,
    attempt,
    described,
    settled,
)
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import (
    FLOAT,
    INTEGER,
    STRING,
    call,
    case,
    cell,
)

_ORDERED = Needs(NUMBERS.kinds + MOMENTS.kinds, "numbers, dates or times", "Change type")


class ParseNumbersStep(Step):
    """Currency signs, thousands separators and an accountant's parentheses are understood."""

    type: Literal["parse_numbers"]
    columns: tuple[Text, ...] = ()
    decimal_mark: Literal[".", ","] = "."
    """The other one, a space or an apostrophe may separate thousands."""
    ignore: tuple[Template, ...] = ()
    """Words that may stand before or after the number, such as `EUR` or `kg`."""
    to: Text = "float"
    """`float`, `integer` or `decimal(p,s)`."""
    on_misfit: OnMisfit = "fail"

    def apply(self, chain: Chain) -> None:
        columns, to = chain.columns(self.columns, TEXT), chosen_type(self.to, chain, "to")
        if not to.numeric:
            raise chain.broken("to", "Choose float, integer or a decimal.")
        pattern, names = self._pattern(chain), call("list_value", "before", "digits", "after")
        pieces = chain.aside(
            [call("regexp_extract", cell(each).tree, pattern, names) for each in columns]
        )
        mark = "point" if self.decimal_mark == "." else "comma"
        wanted = f"{'a number' if to == FLOAT else described(to)} with a decimal {mark}"
        attempts = [
            attempt(column.name, Typed(plain, STRING), to, chain, "to")._replace(
                source=cell(column), wanted=described(to) if to == INTEGER else wanted
            )
            for column, plain in zip(columns, chain.aside([*map(self._plain, pieces)]), strict=True)
        ]
        chain.update(dict(zip(self.columns, settled(attempts, self.on_misfit, chain), strict=True)))

    def _pattern(self, chain: Chain) -> str:
        """Thousands come in threes, or as in India, so that 1,5 is never read as 15."""
        mark, other = (r"\.", ",") if self.decimal_mark == "." else (",", r"\.")
        words = [re.escape(word) for word in map(chain.context.text, self.ignore) if word]
        noise = "(?:{})*".format("|".join([*words, r"[\s\pZ\p{Sc}]"]))
        grouped = (
            rf"[1-9]\d{{0,2}}(?:{each}\d{{3}})+|[1-9]\d?(?:{each}\d\d)+{each}\d{{3}}"
            for each in (other, r"\pZ", r"['\x{2019}]")
        )
        digits = rf"(?:(?:{'|'.join(grouped)}|\d+)(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d+)?"
        return rf"^{noise}([-+(\x{{2212}}]?){noise}({digits}){noise}([-)]?){noise}$"

    def _plain(self, pieces: exp.Expr) -> exp.Expr:
        """As DuckDB writes numbers."""
        before, digits, after = (
            call("struct_extract", pieces, each) for each in ("before", "digits", "after")
        )
        mark, signs = self.decimal_mark, call("concat", before, after)
        digits = call(
            "replace", call("regexp_replace", digits, rf"[^\d{mark}eE+-]", "", "g"), mark, "."
        )
        negative = signs.isin("-", "\N{MINUS SIGN}", "()")
        return case((signs.isin("", "+"), digits), (negative, call("concat", "-", digits)))


class ClipStep(Step):
    type: Literal["clip"]
    columns: tuple[Text, ...] = ()
    min: Given = None
    max: Given = None
    outside: Literal["clip", "set_null"] = "clip"
    """What becomes of a value beyond a bound."""

    def apply(self, chain: Chain) -> None:
        columns = chain.columns(self.columns, _ORDERED)
        low, high = Constant.of(self.min, chain, "min"), Constant.of(self.max, chain, "max")
        if low.blank and high.blank:
            raise chain.broken("min", "Enter a minimum, a maximum or both.")
        chain.update({each.name: self._clipped(each, low, high, chain) for each in columns})

    def _clipped(self, column: Column, low: Constant, high: Constant, chain: Chain) -> Typed:
        value, kind = cell(column)
        least, most = low.tree(kind, column.name), high.tree(kind, column.name)
        known = low.text and high.text and not (low.stands_in or high.stands_in)
        if known and _exceeds(str(low.text).strip(), str(high.text).strip(), kind):
            raise chain.broken("max", f"The maximum is below the minimum, {low.text}.")
        branches: list[tuple[exp.Expr, exp.Expr]] = [
            (beyond, bound if self.outside == "clip" else exp.null())
            for beyond, bound in ((value < least, least), (value > most, most))
        ]
        if kind == FLOAT:  # To DuckDB, NaN is the greatest number.
            branches.insert(0, (call("isnan", value), value))
        return Typed(case(*branches, otherwise=value), kind)


def _exceeds(low: str, high: str, kind: Type) -> bool:
    if kind.numeric:
        return Decimal(low) > Decimal(high)
    read = time.fromisoformat if kind.kind == "time" else datetime.fromisoformat
    try:
        return read(low) > read(high)  # type: ignore[operator]
    except TypeError:  # Only one has an offset, so their order depends on the time zone.
        return False
