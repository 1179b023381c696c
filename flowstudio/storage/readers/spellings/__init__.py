"""The spellings to try on a column of text, in tiers.

A column takes the first tier in which a spelling fits all its values. A tier of spellings that
assume nothing comes before each tier that assumes a decimal mark or a date order. So if two
assumptions fit in one tier, they give different values, and the column is ambiguous.
"""

from dataclasses import replace
from functools import lru_cache

from flowstudio.core.sources import ReadSettings
from flowstudio.core.types import Type
from flowstudio.storage.readers.spellings.dates import dated, time_of_day
from flowstudio.storage.readers.spellings.numbers import number
from flowstudio.storage.readers.spellings.spelling import Spelling

Tier = tuple[Spelling, ...]

_BOOLEANS = ("true", "false", "True", "False", "TRUE", "FALSE")
_DATED = ("date", "timestamp", "timestamptz")


def detected_tiers(settings: ReadSettings) -> tuple[Tier, ...]:
    return _detected(settings.decimal_mark, settings.date_order)


def declared_tiers(wanted: Type, settings: ReadSettings) -> tuple[Tier, ...]:
    return _declared(wanted, settings.decimal_mark, settings.date_order)


def is_open(tier: Tier) -> bool:
    """Whether these spellings leave a question that the column's own values did not answer."""
    return len({each.choice for each in tier}) > 1 or any(each.needs_setting for each in tier)


@lru_cache
def _detected(mark: str | None, order: str | None) -> tuple[Tier, ...]:
    numeric = (Type("integer"), Type("float"))
    return (
        *((number(each, None, declared=False),) for each in numeric),
        tuple(number(each, one, declared=False) for one in mark or ".," for each in numeric),
        (_boolean("true", "false"),),
        *(tier for kind in _DATED for tier in _dated(Type(kind), order, declared=False)),
        (time_of_day(declared=False),),
    )


@lru_cache
def _declared(wanted: Type, mark: str | None, order: str | None) -> tuple[Tier, ...]:
    if wanted.numeric:
        marked = tuple(number(wanted, one, declared=True) for one in mark or ".,")
        return (marked,) if mark else ((number(wanted, None, declared=True),), marked)
    if wanted.kind in _DATED:
        return _dated(wanted, order, declared=True)
    if wanted.kind == "time":
        return ((time_of_day(declared=True),),)
    return ((_boolean("true|t|yes|y|1", "false|f|no|n|0"),),)


def _dated(wanted: Type, order: str | None, *, declared: bool) -> tuple[Tier, ...]:
    if order:
        spelling = dated(wanted, order, declared=declared, short_years=True)
        return ((replace(spelling, needs_setting=False),),)
    orders = ("dmy", "mdy")
    return (
        (dated(wanted, None, declared=declared),),
        tuple(dated(wanted, one, declared=declared) for one in orders),
        # 24/04/25 may also have the year first, so two-digit years are never taken unasked.
        tuple(dated(wanted, one, declared=declared, short_years=True) for one in orders),
    )


def _boolean(true: str, false: str) -> Spelling:
    return Spelling(
        Type("boolean"),
        f"(?i:{true}|{false})",
        lambda text: f"regexp_full_match({text}, '(?i:{true})')",
        "|".join(_BOOLEANS),
        plain_texts=_BOOLEANS,
    )
