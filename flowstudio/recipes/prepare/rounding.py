"""The step that rounds numbers."""

from decimal import Decimal
from typing import Literal

from sqlglot import exp

from flowstudio.core.schema import Text
from flowstudio.core.types import Type
from flowstudio.recipes import trees
from flowstudio.recipes.fields import Given
from flowstudio.recipes.formulas import Typed
from flowstudio.recipes.prepare.chain import NUMBERS, Chain
from flowstudio.recipes.prepare.step import Step
from flowstudio.recipes.prepare.terms import FLOAT, INTEGER, call, case, cell, double


class RoundStep(Step):
    type: Literal["round"]
    columns: tuple[Text, ...] = ()
    digits: Given = 0
    """After the decimal mark. -2 rounds to hundreds."""
    mode: Literal["nearest", "half_even", "down", "up", "toward_zero"] = "nearest"
    """`nearest` rounds a half away from zero."""

    def apply(self, chain: Chain) -> None:
        columns = chain.columns(self.columns, NUMBERS)
        digits = chain.context.whole_number(self.digits, chain.at("digits"), -18, 18)
        chain.update(
            {
                each.name: (self._float if each.parsed_type == FLOAT else self._exact)(
                    cell(each), digits
                )
                for each in columns
            }
        )

    def _float(self, number: Typed, digits: int) -> Typed:
        """As it is written: 2.675 is a half, although the nearest float lies just below."""
        value, size, power = number.tree, call("abs", number.tree), double(10 ** abs(digits))

        def unscaled(units: exp.Expr) -> exp.Expr:
            return units / power if digits > 0 else units * power

        scaled = size * power if digits > 0 else size / power
        nearest = call("round", scaled)
        units = nearest - trees.cast(unscaled(nearest) > size, INTEGER)
        away = self._goes_away(value, size, unscaled(units + double(0.5)), (units % 2).eq(1))
        result = unscaled(units + trees.cast(away, INTEGER))
        # Zero minus zero is zero, where a negation would give -0.0.
        signed = case((value < 0, double(0) - result), otherwise=result)
        has_more_digits = exp.and_(scaled < 2**52, unscaled(nearest).neq(size))
        return Typed(case((has_more_digits, signed), otherwise=value), FLOAT)

    def _exact(self, number: Typed, digits: int) -> Typed:
        precision, scale = number.type.digits or (19, 0)
        if digits >= scale:
            return number
        working = result = INTEGER
        if number.type != INTEGER:
            whole, kept = max(precision - scale, -digits) + 1, max(digits, 0)
            working = Type("decimal", (min(38, whole + scale), scale))
            result = Type("decimal", (min(38, whole + kept), kept))
        value = trees.cast(number.tree, working)
        unit, half, pair = (
            trees.cast(trees.text(f"{Decimal(each).scaleb(-digits):f}"), working)
            for each in ("1", "0.5", "2")
        )
        rest = value % unit
        away = self._goes_away(value, call("abs", rest), half, call("abs", value % pair) >= unit)
        step = case((value < 0, -unit), otherwise=unit)
        return Typed(
            case((exp.and_(rest.neq(0), away), value - rest + step), otherwise=value - rest), result
        )

    def _goes_away(
        self, value: exp.Expr, size: exp.Expr, half: exp.Expr, odd: exp.Expr
    ) -> exp.Expr:
        """From zero, for a value between two results, the nearer to zero of which may be `odd`."""
        return {
            "nearest": size >= half,
            "half_even": exp.or_(size > half, exp.and_(size.eq(half), odd)),
            "down": value < 0,
            "up": value > 0,
            "toward_zero": exp.false(),
        }[self.mode]
