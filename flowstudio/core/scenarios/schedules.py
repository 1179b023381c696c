"""The moments that a cron expression names in a time zone.

cronsim only lists readings of the wall clock. Given a zone, it can answer with a moment before its
start, and it skips or repeats a time such as `0 */12 * * *` when clocks change.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from flowstudio.core.errors import Refused

_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_LONGEST = 500
# cronsim searches 50 years, and these hold every kind of year.
_SOME_START = datetime.fromisoformat("2001-01-01")
_FIELDS = {
    "minute": "0 to 59",
    "hour": "0 to 23",
    "day of month": "1 to 31, or L for the last",
    "month": "1 to 12, or JAN to DEC",
    "day of week": "0 to 7, or MON to SUN",
}
_HOW = (
    'Write the minute, hour, day of month, month and day of week, such as "30 2 * * *" for '
    '02:30 every day, or "*/15 * * * MON-FRI" for every 15 minutes on weekdays.'
)


def spelled(cron: str) -> str:
    """The same for expressions that differ only in spaces or letter case."""
    return " ".join(cron.upper().split())


def check_cron(cron: str, *, node: str | None = None, field: str = "cron", of: str = "") -> None:
    if problem := _problem(spelled(cron)):
        whose = f"The schedule of {of}" if of else "The schedule"
        raise Refused(f"{whose} {problem}. {_HOW}", node=node, field=field)


@lru_cache(maxsize=1000)
def _problem(cron: str) -> str | None:
    parts = cron.split()
    if not parts:
        return "is empty"
    if len(cron) > _LONGEST:
        return f"is longer than {_LONGEST} characters"
    if len(parts) != len(_FIELDS):
        seconds = ", and there is none for seconds" if len(parts) == 6 else ""
        return f"needs 5 fields but has {len(parts)}{seconds}"
    for place, (name, allowed) in enumerate(_FIELDS.items()):
        alone = " ".join(part if at == place else "*" for at, part in enumerate(parts))
        try:
            CronSim(alone, _SOME_START)
        except CronSimError:
            return f'cannot have "{parts[place]}" as its {name}, which takes {allowed}'
    try:
        next(CronSim(cron, _SOME_START))
    except (CronSimError, StopIteration):
        return "would never fire, since there is no such day"
    return None


@dataclass(frozen=True)
class Schedule:
    """A checked expression. All moments that it gives are in UTC.

    One that names all 24 hours follows real time: it fires in both passes of a repeated hour, and
    not for a skipped hour. Any other fires once for each time that it names: in the first pass, or
    as soon as the clock has jumped over it.
    """

    cron: str
    timezone: str

    @property
    def in_words(self) -> str:
        return CronSim(self.cron, _SOME_START).explain()

    def after(self, moment: datetime) -> Iterator[datetime]:
        """In order, and each once."""
        for each in self._from_about(moment):
            if each > moment:
                yield (moment := each)

    def next(self, moment: datetime) -> datetime | None:
        return next(self.after(moment), None)

    def last(self, due: datetime, now: datetime) -> datetime:
        """The latest up to `now`, given one that is due. It does not list years of minutes."""
        span = _MINUTE
        while True:
            start, found = max(due, now - span), due
            for each in self.after(start):
                if each > now:
                    break
                found = each
            if found > due or start == due:
                return found
            span *= 2

    def _from_about(self, moment: datetime) -> Iterator[datetime]:
        zone = ZoneInfo(self.timezone)
        wall = moment.astimezone(zone).replace(tzinfo=None, fold=0)
        first, second = _readings(wall, zone)
        # Within a repeated hour, earlier readings may be still to come.
        walls = CronSim(self.cron, wall - (second - first))
        hourly = len(walls.hours) == 24
        repeats: deque[datetime] = deque()
        for wall in walls:
            first, second = _readings(wall, zone)
            while repeats and repeats[0] <= first:
                yield repeats.popleft()
            if first <= second:
                yield first
                if hourly and first < second:
                    repeats.append(second)
            elif not hourly or first - second < _HOUR:
                yield _end_of_gap(wall, zone)


def _readings(wall: datetime, zone: ZoneInfo) -> tuple[datetime, datetime]:
    """By the offsets before and after a change: ascending if repeated, descending if skipped."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    return first, second


def _end_of_gap(wall: datetime, zone: ZoneInfo) -> datetime:
    while True:
        first, second = _readings(wall := wall + _MINUTE, zone)
        if first <= second:
            return first
