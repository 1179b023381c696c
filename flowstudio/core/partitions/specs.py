"""Specs: the text by which users name partitions."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import groupby
from math import prod
from typing import NamedTuple, cast

from flowstudio.core.errors import Refused, suggestion
from flowstudio.core.names import Scalar
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dimensions import Dimension, time_position
from flowstudio.core.partitions.periods import (
    EXAMPLES,
    PERIODS,
    Clock,
    Hours,
    Period,
    ordinal_of,
    period_of,
    text_of,
)
from flowstudio.core.storable import legible
from flowstudio.core.variables import REFERENCE, as_text

_KEYWORD = re.compile(r"(CURRENT|PREVIOUS)_(HOUR|DAY|MONTH|YEAR)(?:\s*([+-])\s*(\d{1,7}))?", re.A)
_ESCAPE_OR_REFERENCE = re.compile(rf"\\.|{REFERENCE.pattern}", re.ASCII | re.DOTALL)


class Wildcard(Enum):
    ALL = "all"
    LATEST = "latest"


class Span(NamedTuple):
    """Consecutive periods, which can be counted without being listed."""

    period: Period
    ordinals: range


Choice = tuple[str | Span, ...] | Wildcard
"""Values of one dimension. A text is escaped, as it is in an id."""
Selection = tuple[Choice, ...]
"""One choice for each dimension, multiplied."""


def parts_of(choice: Choice) -> list[str]:
    if isinstance(choice, Wildcard):
        return [ids.ANY]
    parts = []
    for each in choice:
        parts += [each] if isinstance(each, str) else [text_of(each[0], n) for n in each[1]]
    return parts


def size_of(selection: Selection) -> int:
    """With a wildcard counted as one."""
    return prod(
        sum(1 if isinstance(each, str) else len(each.ordinals) for each in choice)
        for choice in selection
        if not isinstance(choice, Wildcard)
    )


def variables_in(spec: str) -> frozenset[str]:
    return frozenset(filter(None, _ESCAPE_OR_REFERENCE.findall(spec)))


def parse_spec(
    spec: str, dimensions: Sequence[Dimension], variables: Mapping[str, Scalar], clock: Clock
) -> list[Selection]:
    try:
        if legible(spec) != spec:
            raise ValueError("it is not plain Unicode text")
        pieces = ids.split(_expanded(spec, variables), ",")
        return [_selection(each, dimensions, clock) for each in pieces]
    except ValueError as error:
        shown = legible(spec if len(spec) <= 80 else f"{spec[:80]}…")
        problem = str(error) if str(error).endswith("?") else f"{error}."
        raise Refused(f'"{shown}" names no partitions: {problem}', field="partitions") from None


def _expanded(spec: str, variables: Mapping[str, Scalar]) -> str:
    def value(match: re.Match[str]) -> str:
        if (name := match[1]) and name not in variables:
            hint = suggestion(name, variables)
            raise ValueError(f"the project has no variable {name}{hint and f'.{hint}'}")
        return as_text(variables[name]) if name else match[0]

    return _ESCAPE_OR_REFERENCE.sub(value, spec)


def _selection(text: str, dimensions: Sequence[Dimension], clock: Clock) -> Selection:
    if text.strip() == ids.ANY:
        return (Wildcard.ALL,) * len(dimensions)
    parts = ids.split(text)
    if len(parts) != len(dimensions):
        names = "|".join(each.name for each in dimensions)
        example = "|".join(EXAMPLES[each.period] if each.period else "*" for each in dimensions)
        raise ValueError(
            f"it needs one part for each dimension ({names}), like {example}. Within a part, "
            "list values with /, not commas"
        )
    pairs = [*zip(parts, dimensions, strict=True)]
    dated = {bool(each.period) for part, each in pairs if period_of(part.split("/")[0].strip())}
    try:
        return tuple(_choice(part, each, clock) for part, each in pairs)
    except ValueError as error:
        if dated == {False} and time_position(dimensions) is not None:
            order = "|".join(each.name for each in dimensions)
            raise ValueError(f"{error}. The parts go in the order {order}") from None
        raise


def _choice(text: str, dimension: Dimension, clock: Clock) -> Choice:
    if text.strip() == ids.ANY:
        return Wildcard.ALL
    values = ids.split(text, "/")
    if not all(values):
        empty = "" if dimension.period else f". Write the empty text as {ids.EMPTY}"
        raise ValueError(f"a value of {dimension.name} is missing{empty}")
    if dimension.period is None:
        if stray := next((each for each in values if len(ids.split(each, ids.ANY)) > 1), None):
            raise ValueError(f'* stands alone. Write the one in "{stray}" as \\*')
        return tuple(dict.fromkeys(ids.id_of([ids.unescape(each)]) for each in values))
    if text.strip() == ids.NULL:
        return (ids.NULL,)
    if (
        len(values) == 1
        and len(words := re.split(r"\s+(?:to|-|\u2013)\s+|\.\.", text.strip())) == 2
    ):
        raise ValueError(f"a range is written with a slash, as in {'/'.join(words)}")
    if len(values) > 2:
        raise ValueError(
            f"a range of {dimension.name} has two ends. Write each like "
            f"{EXAMPLES[dimension.period]}, and list values with commas"
        )
    ends = [_hours(each.strip(), dimension.period, clock) for each in values]
    if not (ordinals := Hours(ends[0].first, ends[-1].last).ordinals(dimension.period)):
        raise ValueError(f"the range {text} ends before it starts")
    return (Span(dimension.period, ordinals),)


def _hours(text: str, period: Period, clock: Clock) -> Hours:
    if not (match := _KEYWORD.fullmatch(text)):
        if not period_of(text) and not text[:1].isdigit():
            raise ValueError(
                f'"{text}" is neither like {EXAMPLES[period]} nor like PREVIOUS_{period.upper()}'
            )
        if (given := period_of(text)) and PERIODS.index(given) < PERIODS.index(period):
            first, *_, last = Hours.of(given, ordinal_of(given, text)).ordinals(period)
            raise ValueError(
                f'"{text}" does not name a period like {EXAMPLES[period]}. For all of that '
                f"{given}, write {text_of(period, first)}/{text_of(period, last)}"
            )
        return Hours.of(period, ordinal_of(period, text))
    back = (match[1] == "PREVIOUS") - (int(match[3] + match[4]) if match[3] else 0)
    hours = clock.shifted(clock.hour, cast(Period, match[2].lower()), back)
    if not hours.ordinals(period):
        raise ValueError(f"{text} lies outside the years 1 to 9999")
    return hours


def period_named(keyword: str, clock: Clock) -> str:
    """The id of the hour, day, month or year that a keyword stands for."""
    if not (match := _KEYWORD.fullmatch(keyword.strip())):
        known = [f"{when}_{each.upper()}" for when in ("CURRENT", "PREVIOUS") for each in PERIODS]
        hint = suggestion(keyword, known) or " Write it like PREVIOUS_DAY or CURRENT_MONTH-2."
        raise Refused(f'"{keyword}" is not a keyword for a period.{hint}')
    period = cast(Period, match[2].lower())
    try:
        return text_of(period, _hours(match[0], period, clock).ordinals(period)[0])
    except ValueError as error:
        raise Refused(f"{error}.") from None


def compact(
    partitions: Iterable[str], dimensions: Sequence[Dimension], least: int = 2
) -> list[str]:
    """Specs for exactly these partitions, with a range for each run of at least `least`."""
    position = time_position(dimensions)
    if position is None or (period := dimensions[position].period) is None:
        return sorted(partitions)
    specs, runs = [], dict[tuple[str, str], list[int]]()
    for partition in partitions:
        parts = ids.split(partition)
        if parts[position] in (ids.NULL, ids.ANY):
            specs.append(partition)
            continue
        before = "".join(f"{each}|" for each in parts[:position])
        after = "".join(f"|{each}" for each in parts[position + 1 :])
        runs.setdefault((before, after), []).append(ordinal_of(period, parts[position]))
    for (before, after), ordinals in runs.items():
        specs += (before + each + after for each in _ranges(period, ordinals, least))
    return sorted(specs)


def _ranges(period: Period, ordinals: Iterable[int], least: int) -> Iterator[str]:
    for _, pairs in groupby(enumerate(sorted(ordinals)), lambda pair: pair[1] - pair[0]):
        run = [ordinal for _, ordinal in pairs]
        if len(run) >= least:
            yield f"{text_of(period, run[0])}/{text_of(period, run[-1])}"
        else:
            yield from (text_of(period, each) for each in run)


def listed(partitions: Iterable[str], dimensions: Sequence[Dimension]) -> str:
    """For a message."""
    specs, most = compact(partitions, dimensions, least=4), 20
    return ", ".join(specs[:most]) + (f" and {len(specs) - most:,} more" if specs[most:] else "")
