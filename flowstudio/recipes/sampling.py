"""Samples of an exact size. Which rows they take depends only on the seed and the rows' places."""

import hashlib
import re
from fractions import Fraction
from typing import Literal

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context
from flowstudio.recipes.fields import Given
from flowstudio.recipes.positions import Positioned, ascending, at_most, over, row_count

_RATIO = re.compile(r"((?:\d{1,20}\.?\d{0,20}|\.\d{1,20})(?:e-\d\d?)?) ?(%?)", re.ASCII)


class RowSample(Value):
    method: Literal["first", "random", "stratified"] = "random"
    count: Given = None
    ratio: Given = None
    """In place of `count`: a share of the rows, such as 0.1 or 10%."""
    seed: Given = 1
    strata: tuple[Text, ...] = ()
    """For `stratified`: the columns whose values keep their proportions."""
    per_stratum: bool = False
    """For `stratified`: whether `count` rows are taken from each stratum."""

    def query(self, rows: Positioned, context: Context, field: str) -> exp.Select:
        size = self._size(context, field)
        if self.method == "first" and isinstance(size, int):
            return trees.select_all(rows.table).where(rows.where).limit(size)
        wanted = _wide(size) if isinstance(size, int) else share_of_rows(size)
        if self.method == "first":
            test = at_most(rows.position, wanted)
        else:
            seed = context.whole_number(self.seed, f"{field}.seed")
            order, strata = shuffled(rows, seed), self._strata(rows, f"{field}.strata")
            if not strata and isinstance(size, int):
                return rows.least(size, order)
            if not strata or (self.per_stratum and isinstance(size, int)):
                test = at_most(over(exp.RowNumber(), strata, order), wanted)
            else:
                rank = over(exp.RowNumber(), order=[*ascending(strata), *order])
                test = _evenly_spaced(rank, wanted, seed)
        return rows.select().qualify(test).order_by(*ascending([rows.position]))

    def _size(self, context: Context, field: str) -> int | Fraction:
        if self.ratio is None:
            return context.whole_number(_or_blank(self.count), f"{field}.count")
        if self.count is not None:
            raise Broken("Choose a count or a ratio, not both.", field=f"{field}.ratio")
        return ratio_of(self.ratio, context, f"{field}.ratio")

    def _strata(self, rows: Positioned, field: str) -> list[exp.Expr]:
        if self.method != "stratified":
            return []
        if not self.strata:
            raise Broken("Choose the columns to stratify by.", field=field)
        return [value for _, value in rows.chosen(self.strata, field)]


def ratio_of(value: Scalar, context: Context, field: str) -> Fraction:
    if not (text := context.text(_or_blank(value)).strip()):
        raise Broken("Enter a share, such as 10%.", field=field)
    if not (found := _RATIO.fullmatch(text)):
        raise Broken(f'"{text}" is not a share. Write it like 10% or 0.1.', field=field)
    ratio = Fraction(found[1]) / (100 if found[2] else 1)
    if ratio > 1:
        hint = "" if found[2] or ratio > 100 else f" Did you mean {text}%?"
        raise Broken(f"A share is at most 100%, or 1.{hint}", field=field)
    return ratio


def share_of_rows(ratio: Fraction) -> exp.Expr:
    """Rounded half up, in whole numbers, so that no float decides about a row."""
    top, bottom = ratio.limit_denominator(10**15).as_integer_ratio()
    return exp.paren((row_count() * _wide(2 * top) + _wide(bottom)) // _wide(2 * bottom))


def shuffled(rows: Positioned, seed: int) -> list[exp.Expr]:
    """Sort keys for a random order. MD5, unlike `hash`, is the same in every DuckDB release."""
    digest = trees.call("md5", trees.call("concat", trees.text(f"{seed}:"), rows.position))
    digits = trees.call("concat", trees.text("0x"), trees.call("left", digest, exp.convert(15)))
    return ascending([exp.cast(digits, "bigint"), rows.position])


def _evenly_spaced(rank: exp.Expr, wanted: exp.Expr, seed: int) -> exp.Expr:
    """Passes exactly `wanted` rows, and of any run of ranks its share, to within one row."""
    start = int(hashlib.md5(f"{seed}:0".encode(), usedforsecurity=False).hexdigest()[:15], 16)
    return exp.LT(this=(rank * wanted + _wide(start)) % row_count(), expression=wanted.copy())


def _wide(number: int) -> exp.Expr:
    return exp.cast(exp.convert(number), "hugeint", dialect="duckdb")


def _or_blank(value: Scalar) -> Scalar:
    return "" if value is None else value
