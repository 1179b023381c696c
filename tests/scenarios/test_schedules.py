"""The moments that a schedule names."""

import random
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise, takewhile
from zoneinfo import ZoneInfo

import pytest

from flowstudio.core.errors import Refused
from flowstudio.core.scenarios.schedules import Schedule, check_cron

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
# Days on which clocks change: by an hour, by half of one, by two, and at midnight.
CHANGES = {
    "Europe/Berlin": ("2025-03-30", "2025-10-26"),
    "America/St_Johns": ("2025-03-09", "2025-11-02"),
    "Australia/Lord_Howe": ("2025-10-05", "2025-04-06"),
    "Antarctica/Troll": ("2025-03-30", "2025-10-26"),
    "America/Havana": ("2025-03-09", "2025-11-02"),
    "America/Santiago": ("2025-09-07", "2025-04-06"),
    "America/Nuuk": ("2025-03-30", "2025-10-26"),
}


def between(schedule, start, end):
    return [*takewhile(lambda each: each <= end, schedule.after(start))]


def shown(cron, zone, start, count):
    found = islice(Schedule(cron, zone).after(datetime.fromisoformat(start)), count)
    return [f"{each.astimezone(ZoneInfo(zone)):%d %H:%M%z}" for each in found]


@pytest.mark.parametrize(
    ("cron", "problem"),
    [
        (" ", "is empty"),
        ("every day", "needs 5 fields but has 2"),
        ("0 30 2 * * *", "has 6, and there is none for seconds"),
        ("60 * * * *", '"60" as its minute, which takes 0 to 59'),
        ("*/0 * * * *", '"*/0" as its minute'),
        ("0 22-2 * * *", '"22-2" as its hour'),
        ("0 0 ? * MON", '"?" as its day of month'),
        ("0 0 * * MONDAY", '"MONDAY" as its day of week'),
        ("0 0 30 2 *", "would never fire"),
        ("0 0 31 4,6 *", "would never fire"),
        ("0 0 */31 * MON#2", "would never fire"),
        ("1" * 5000 + " * * * *", "is longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_schedule_is_refused_with_an_example(cron, problem):
    with pytest.raises(Refused) as refusal:
        check_cron(cron)
    assert problem in refusal.value.message
    assert '"30 2 * * *" for 02:30 every day' in refusal.value.message


def test_any_text_is_refused_or_can_be_told_and_listed():
    pick = random.Random(7).choice
    terms = ["*"] * 12 + ["1", "5", "0", "7", "*/2", "1-5", "2-6/2", "3/4", "1,2", "*,1", "1-1"]
    terms += ["L", "LW", "5L", "1#2", "L/2", "L,1", "L,LW", "MON", "feb", "-", "²", "*/99", "5L,1"]
    accepted = 0
    for _ in range(1500):
        cron = " ".join(pick(terms) for _ in range(5))
        try:
            check_cron(cron)
        except Refused:
            continue
        accepted += 1
        schedule = Schedule(cron, "Europe/Berlin")
        assert schedule.in_words, cron
        assert schedule.next(datetime(2025, 1, 1, tzinfo=UTC)), cron
    assert accepted > 100


def test_a_daily_time_fires_once_on_the_day_that_lacks_it_and_on_the_day_that_has_it_twice():
    daily = ("30 2 * * *", "Europe/Berlin")
    assert shown(*daily, "2025-03-29T00:00Z", 3) == [
        "29 02:30+0100",
        "30 03:00+0200",
        "31 02:30+0200",
    ]
    assert shown(*daily, "2025-10-26T00:00Z", 2) == ["26 02:30+0200", "27 02:30+0100"]
    assert shown(*daily, "2025-10-26T02:10+01:00", 1) == ["27 02:30+0100"]


def test_a_change_at_midnight_neither_skips_nor_repeats_a_day():
    twice_daily = ("0 */12 * * *", "America/Havana")
    assert shown(*twice_daily, "2025-03-08T20:00Z", 2) == ["09 01:00-0400", "09 12:00-0400"]
    assert shown(*twice_daily, "2025-11-01T20:00Z", 2) == ["02 00:00-0400", "02 12:00-0500"]


def test_a_change_of_half_an_hour_leaves_no_hour_out():
    assert shown("0 * * * *", "Australia/Lord_Howe", "2025-10-05T00:30+10:30", 3) == [
        "05 01:00+1030",
        "05 02:30+1100",
        "05 03:00+1100",
    ]


@pytest.mark.parametrize("cron", ["0 * * * *", "30 0-23 * * *"])
def test_an_hourly_schedule_fires_once_for_each_real_hour(cron):
    for zone in CHANGES.keys() - {"Australia/Lord_Howe"}:
        for day in CHANGES[zone]:
            start = datetime.fromisoformat(f"{day}T00:00Z") - DAY
            moments = islice(Schedule(cron, zone).after(start), 72)
            assert {b - a for a, b in pairwise(moments)} == {HOUR}, zone


def watching_the_clock(minutes, hours, zone, start, end):
    """What someone would do who looks at the wall clock every five minutes."""
    step, hourly, fired = 5 * MINUTE, len(hours) == 24, []
    highest = start.astimezone(zone).replace(tzinfo=None)
    for moment in (start + step * n for n in range(1, (end - start) // step + 1)):
        wall = moment.astimezone(zone).replace(tzinfo=None)
        passed = [highest + step * n for n in range(1, (wall - highest) // step + 1)]
        if hourly and not 0 < len(passed) <= 12:
            passed = [wall]
        if any(each.minute in minutes and each.hour in hours for each in passed):
            fired.append(moment)
        highest = max(highest, wall)
    return fired


def test_random_schedules_around_changes_agree_with_the_wall_clock_from_any_start():
    chance = random.Random(7)
    for _ in range(60):
        zone = chance.choice([*CHANGES])
        start = datetime.fromisoformat(f"{chance.choice(CHANGES[zone])}T00:00Z") - DAY
        end = start + 2 * DAY
        minutes = chance.sample(range(0, 60, 5), chance.randint(1, 3))
        hours = chance.choice([range(24), chance.sample([23, 0, 1, 2, 3], chance.randint(1, 3))])
        cron = f"{','.join(map(str, minutes))} {','.join(map(str, hours))} * * *"
        schedule = Schedule(cron, zone)
        expected = watching_the_clock(minutes, hours, ZoneInfo(zone), start, end)
        assert between(schedule, start, end) == expected, schedule
        for before, each in pairwise(expected):
            within = before + (each - before) * chance.random()
            assert schedule.next(before) == schedule.next(within) == each, schedule
            assert schedule.last(expected[0], within) == before, schedule


def test_the_last_of_centuries_of_minutes_is_found_without_listing_them():
    due, now = datetime(2025, 1, 1, tzinfo=UTC), datetime(2925, 6, 1, 8, 5, 30, tzinfo=UTC)
    assert Schedule("* * * * *", "UTC").last(due, now) == now.replace(second=0)
    assert Schedule("0 0 1 1 *", "UTC").last(due, now) == due.replace(year=2925)
