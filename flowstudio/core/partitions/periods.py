"""Periods of wall-clock time. Each is an ordinal: the next one of its kind is one more."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

Period = Literal["year", "month", "day", "hour"]
Unit = Period | Literal["week"]
PERIODS: tuple[Period, ...] = get_args(Period)
"""From coarse to fine. An id has one more number for each step."""
EXAMPLES: dict[Period, str] = {
    "year": "2020",
    "month": "2020-11",
    "day": "2020-11-04",
    "hour": "2020-11-04-13",
}

_ID = re.compile(r"\d{4}(-\d\d){0,3}", re.ASCII)
_FIRST_DAY, _LAST_DAY = date.min.toordinal(), date.max.toordinal()


def period_of(text: str) -> Period | None:
    """The period whose ids have this form."""
    return PERIODS[text.count("-")] if _ID.fullmatch(text) else None


@lru_cache(maxsize=100_000)
def ordinal_of(period: Period, text: str) -> int:
    if period_of(text) != period:
        raise ValueError(f'"{text}" does not name a period like {EXAMPLES[period]}')
    numbers = [*map(int, text.split("-"))]
    year, month, day, hour = numbers + [1, 1, 1, 0][len(numbers) :]
    try:
        moment = datetime(year, month, day, hour, tzinfo=UTC)
    except ValueError:
        raise ValueError(f"the calendar has no {period} {text}") from None
    return containing(period, moment.toordinal() * 24 + hour)


@lru_cache(maxsize=100_000)
def text_of(period: Period, ordinal: int) -> str:
    day, hour = divmod(first_hour(period, ordinal), 24)
    return f"{date.fromordinal(day).isoformat()}-{hour:02}"[: len(EXAMPLES[period])]


def containing(unit: Unit, hour: int) -> int:
    """The period that an hour lies in. Weeks start on Monday."""
    if unit == "hour":
        return hour
    if unit in ("day", "week"):
        return hour // 24 if unit == "day" else (hour // 24 - 1) // 7
    day = date.fromordinal(hour // 24)
    return day.year if unit == "year" else day.year * 12 + day.month - 1


def first_hour(unit: Unit, ordinal: int) -> int:
    """For a period outside the years 1 to 9999, this is some hour on that side of them."""
    if unit == "hour":
        return ordinal
    if unit in ("day", "week"):
        return 24 * (ordinal if unit == "day" else ordinal * 7 + 1)
    year, month = (ordinal, 0) if unit == "year" else divmod(ordinal, 12)
    if not date.min.year <= year <= date.max.year:
        return 24 * (_FIRST_DAY - 1 if year < 1 else _LAST_DAY + 1)
    return 24 * date(year, month + 1, 1).toordinal()


class Hours(NamedTuple):
    """A stretch of time, with both ends."""

    first: int
    last: int

    @classmethod
    def of(cls, unit: Unit, ordinal: int) -> "Hours":
        return cls(first_hour(unit, ordinal), first_hour(unit, ordinal + 1) - 1)

    def ordinals(self, period: Period) -> range:
        """The periods that it touches, as far as the calendar has them."""
        first, last = max(self.first, 24 * _FIRST_DAY), min(self.last, 24 * _LAST_DAY + 23)
        if first > last:
            return range(0)
        return range(containing(period, first), containing(period, last) + 1)


@dataclass(frozen=True)
class Clock:
    """The project's wall clock, stopped at one moment."""

    timezone: str
    now: datetime

    @cached_property
    def hour(self) -> int:
        local = self.now.astimezone(ZoneInfo(self.timezone))
        return local.toordinal() * 24 + local.hour

    def shifted(self, hour: int, unit: Unit, back: int) -> Hours:
        """The whole unit that lies `back` of them before the one that holds `hour`."""
        ordinal = containing(unit, hour) - back
        while unit == "hour" and back and self.skips(ordinal):
            ordinal -= 1 if back > 0 else -1
        return Hours.of(unit, ordinal)

    def skips(self, hour: int) -> bool:
        """Whether clocks are put forward over all of this hour."""
        day, within = divmod(hour, 24)
        return _FIRST_DAY < day < _LAST_DAY and within in _skipped(self.timezone, day)


@lru_cache(maxsize=20_000)
def _skipped(timezone: str, day: int) -> tuple[int, ...]:
    def exists(moment: datetime) -> bool:
        return moment.astimezone(UTC).astimezone(moment.tzinfo) == moment

    midnight = datetime.fromordinal(day).replace(tzinfo=ZoneInfo(timezone))
    if midnight.utcoffset() == (midnight + timedelta(days=1)).replace(fold=1).utcoffset():
        return ()
    return tuple(
        hour
        for hour in range(24)
        if not any(exists(midnight.replace(hour=hour, minute=minute)) for minute in (0, 59))
    )
