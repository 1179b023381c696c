"""Values that a user enters to be stored in a column, and the type that several values share."""

import math
import re
from collections.abc import Iterable, Sequence
from decimal import Context as Precision
from decimal import Decimal
from typing import NamedTuple

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Column
from flowstudio.core.types import Type, parse_type
from flowstudio.core.variables import PARTITION, REFERENCE, StandIn
from flowstudio.recipes import trees
from flowstudio.recipes.conditions import literal_for
from flowstudio.recipes.prepare.chain import Chain
from flowstudio.recipes.prepare.terms import BOOLEAN, DATE, FLOAT, INTEGER, STRING

# A code such as 007, or one too long for an integer, stays text.
_SPELLINGS = (
    (re.compile(r"-?(0|[1-9]\d{0,17})", re.ASCII), INTEGER),
    (re.compile(r"-?(0|[1-9]\d{0,17})(\.\d+|(\.\d+)?e[+-]\d+)", re.ASCII), FLOAT),
    (re.compile(r"true|false"), BOOLEAN),
    (re.compile(r"\d{4}-\d\d-\d\d", re.ASCII), DATE),
)
_WIDENING_MOMENTS = ("date", "timestamp", "timestamptz")


class Constant(NamedTuple):
    text: str | None
    field: str
    varies: bool
    """With the partition, which the schema must not."""
    stands_in: bool

    @classmethod
    def of(cls, value: Scalar, chain: Chain, key: str) -> "Constant":
        names = REFERENCE.findall(value) if isinstance(value, str) else []
        return cls(
            None if value is None else chain.context.text(value),
            chain.at(key),
            any(name.startswith(PARTITION) for name in names),
            any(isinstance(chain.context.variables[name], StandIn) for name in names),
        )

    @property
    def blank(self) -> bool:
        return not (self.text or self.varies)

    def tree(self, kind: Type, holder: str = "The column") -> exp.Expr:
        """Exactly this value as that type. `holder` is the column's name, for messages."""
        if self.text is None or self.stands_in or (not self.text and kind != STRING):
            return trees.cast(exp.null(), kind)
        if kind.nested or kind.kind == "binary":
            raise Broken(f"A value of type {kind} cannot be entered.", field=self.field)
        literal = literal_for(Column(name=holder, type=str(kind)), self.text, self.field)
        if not kind.numeric:
            return literal
        if not _holds(kind, number := Decimal(self.text)):
            raise Broken(
                f"{holder} is of type {kind}, which cannot hold {self.text}.", field=self.field
            )
        return trees.cast(trees.text(f"{number:f}"), kind)

    def number(self) -> Decimal:
        if self.blank:
            raise Broken("Enter a number.", field=self.field)
        if not self._fits(FLOAT) or not self.text:
            raise Broken(f'"{self.text}" is not a number, written like 1234.5.', field=self.field)
        return Decimal(self.text)

    def _fits(self, kind: Type) -> bool:
        try:
            self.tree(kind)
        except Broken:
            return False
        return True

    def _own_type(self) -> Type:
        spelled = (kind for pattern, kind in _SPELLINGS if pattern.fullmatch(self.text or ""))
        return STRING if self.varies else next(filter(self._fits, spelled), STRING)


def places(number: Decimal) -> int:
    """The digits that it needs after the decimal mark."""
    exact = Precision(prec=len(number.as_tuple().digits))
    return max(0, -int(number.normalize(exact).as_tuple().exponent))


def _holds(kind: Type, number: Decimal) -> bool:
    if kind == FLOAT:
        return math.isfinite(float(number))
    if kind == INTEGER:
        return not places(number) and -(2**63) <= number < 2**63
    digits, scale = kind.digits
    return places(number) <= scale and bool(number.copy_abs() < 10 ** (digits - scale))


def shared_type(types: Iterable[Type], constants: Sequence[Constant] = ()) -> Type:
    """The narrowest that holds values of all these types, and the constants. At worst, text."""
    kinds, given = set(types), [each for each in constants if not each.blank]
    if kinds:
        kind = _widest(kinds)
        given = [each for each in given if not (each.varies or each._fits(kind))]
    return _widest(kinds | {each._own_type() for each in given})


def _widest(kinds: set[Type]) -> Type:
    if len(kinds) < 2:
        return next(iter(kinds), STRING)
    if all(each.numeric for each in kinds):
        if FLOAT in kinds:
            return FLOAT
        sizes = [each.digits or (19, 0) for each in kinds]
        scale, whole = max(s for _, s in sizes), max(p - s for p, s in sizes)
        return Type("decimal", (min(38, whole + scale), scale))
    if all(each.kind in _WIDENING_MOMENTS for each in kinds):
        return max(kinds, key=lambda each: _WIDENING_MOMENTS.index(each.kind))
    return STRING


def chosen_type(text: str, chain: Chain, key: str) -> Type:
    if not text.strip():
        raise chain.broken(key, "Choose a type.")
    try:
        return parse_type(text)
    except ValueError as error:
        raise chain.broken(key, f"{error}.") from None
