from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from flowstudio.core.errors import Refused
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.dimensions import fits
from flowstudio.core.partitions.periods import EXAMPLES, PERIODS, Clock
from flowstudio.core.partitions.specs import compact, listed, parse_spec
from flowstudio.core.planning.catalogue import Catalogue
from tests.core.world import QUICK, dimensions_of

NOW = datetime(2024, 3, 1, 0, 30, tzinfo=UTC)
VARIABLES = {"day": "2024-02-29", "shops": "a/b", "year": 2020, "none": None}
PIECES = [*"\\/,|*${} NE\n'", "${day}", "\\N", "CURRENT_DAY", "2020"]
VALUES = (
    st.none()
    | st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
    | st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)
)


def named(spec, dimensions="day", available=(), now=NOW, timezone="UTC"):
    found = parse_spec(spec, dimensions_of(*dimensions.split()), VARIABLES, Clock(timezone, now))
    return Catalogue(lambda: available).expand_all(found)


@QUICK
@given(st.lists(VALUES, min_size=1, max_size=3))
@example(["\\", "|"])
@example([" * "])
@example(["$", "{day}"])
def test_any_values_survive_printing_and_parsing(values):
    names, partition = "abc"[: len(values)], ids.id_of(values)
    assert [*ids.values_of(partition, names).values()] == values
    assert named(partition, " ".join(names)) == [partition]
    assert partition != WHOLE and not ids.is_vague(partition)


@QUICK
@given(
    st.sampled_from(PERIODS),
    st.integers(0, 1),
    st.lists(VALUES, min_size=1, max_size=2),
    st.sets(st.tuples(st.none() | st.integers(0, 9), st.integers(0, 1)), min_size=1),
    st.sampled_from([1, 2, 4]),
)
def test_compact_specs_name_exactly_their_partitions(period, position, texts, picks, least):
    step = timedelta(hours={"hour": 1, "day": 24, "month": 740, "year": 8784}[period])
    partitions, names = set(), ["shop"]
    names.insert(position, period)
    for steps, pick in picks:
        moment = None if steps is None else NOW + (steps - 5) * step
        values = [texts[pick % len(texts)]]
        values.insert(position, moment and f"{moment:%Y-%m-%d-%H}"[: len(EXAMPLES[period])])
        partitions.add(ids.id_of(values))
    specs = compact(partitions, dimensions_of(*names), least)
    assert named(",".join(specs), " ".join(names)) == sorted(partitions)


@QUICK
@given(st.dates(max_value=date(9998, 1, 1)), st.integers(0, 70))
@example(date(1900, 2, 27), 3)
@example(date.min, 1)
def test_a_range_of_days_follows_the_calendar(first, length):
    days = [(first + timedelta(n)).isoformat() for n in range(length + 1)]
    assert named(f"{days[0]}/{days[-1]}") == days


@pytest.mark.parametrize(
    ("spec", "dimensions", "expected"),
    [
        (
            "2024-01-05, 2024-01-01 / 2024-01-02,2024-01-05",
            "day",
            "2024-01-01 2024-01-02 2024-01-05",
        ),
        ("2023-12/2024-01", "month", "2023-12 2024-01"),
        ("2023-12-31-23/2024-01-01-00", "hour", "2023-12-31-23 2024-01-01-00"),
        ("${year}/2021", "year", "2020 2021"),
        ("${day}|${shops}", "day shop", "2024-02-29|a 2024-02-29|b"),
        ("a/b|2024/2025", "shop year", "a|2024 a|2025 b|2024 b|2025"),
        ("2020/2023", "shop", "2020 2023"),
        ("CURRENT_DAY", "shop", "CURRENT_DAY"),
        (r"a\/b/\N/\E/\*/\${day}", "shop", r"\${day} \* \E \N a\/b"),
        (r"\N", "day", r"\N"),
        ("PREVIOUS_DAY/CURRENT_DAY+1", "day", "2024-02-29 2024-03-01 2024-03-02"),
        ("CURRENT_DAY-2/PREVIOUS_DAY", "day", "2024-02-28 2024-02-29"),
        ("PREVIOUS_MONTH-2", "month", "2023-12"),
        ("PREVIOUS_HOUR", "hour", "2024-02-29-23"),
        ("PREVIOUS_YEAR", "year", "2023"),
        ("PREVIOUS_DAY", "month", "2024-02"),
        ("2024-02-28/PREVIOUS_MONTH", "day", "2024-02-28 2024-02-29"),
    ],
)
def test_what_a_spec_names(spec, dimensions, expected):
    assert named(spec, dimensions) == expected.split()


def test_keywords_go_by_the_projects_clock():
    assert named("CURRENT_DAY", timezone="America/Lima") == ["2024-02-29"]
    assert named("CURRENT_HOUR", "hour", timezone="Asia/Kolkata") == ["2024-03-01-06"]
    put_forward = {"now": datetime(2024, 3, 31, 1, 5, tzinfo=UTC), "timezone": "Europe/Oslo"}
    found = named("PREVIOUS_HOUR,CURRENT_HOUR", "hour", **put_forward)
    assert found == ["2024-03-31-01", "2024-03-31-03"]


def test_a_wildcard_gives_what_is_available_under_the_other_values():
    available = ["2023|a", "2023|b", "2024|b", "2024|c"]
    assert named("*", "year shop", available) == available
    assert named("*|b", "year shop", available) == ["2023|b", "2024|b"]
    assert named("2024/2025|*", "year shop", available) == ["2024|b", "2024|c", "2025|*"]


@pytest.mark.parametrize(
    ("spec", "dimensions", "words"),
    [
        ("2023-02-29", "day", "the calendar has no day 2023-02-29"),
        ("2024-02", "day", "For all of that month, write 2024-02-01/2024-02-29"),
        ("12/08/2025", "day", "Write each like 2020-11-04"),
        ("FR|2024-01", "month country", "go in the order month|country"),
        ("2024-01|FR,DE", "month country", "list values with /, not commas"),
        ("2024-01-01-24", "hour", "no hour 2024-01-01-24"),
        ("0000", "year", "no year 0000"),
        ("2024-1-5", "day", '"2024-1-5" does not name a period like 2020-11-04'),
        ("2024-01", "day", '"2024-01" does not name a period'),
        ("\uff12\uff10\uff12\uff14", "year", "does not name a period"),
        ("yesterday", "day", "neither like 2020-11-04 nor like PREVIOUS_DAY"),
        ("2024-02/2024-01", "month", "the range 2024-02/2024-01 ends before it starts"),
        ("2024-01-01 to 2024-02-29", "day", "with a slash, as in 2024-01-01/2024-02-29"),
        ("2021/2022/2023", "year", "has two ends"),
        ("CURRENT_YEAR+9000", "day", "outside the years 1 to 9999"),
        ("2024", "year shop", "one part for each dimension (year|shop), like 2020|*"),
        ("a|b", "shop", "one part for each dimension (shop)"),
        ("", "day", "a value of day is missing"),
        ("a,", "shop", "Write the empty text as \\E"),
        ("${none}", "shop", "a value of shop is missing"),
        ("a*", "shop", 'Write the one in "a*" as \\*'),
        ("a\\b", "shop", '"\\b" is not an escape'),
        ("a\\", "shop", "is not an escape"),
        ("${dya}x", "shop", "no variable dya"),
        ("a\0", "shop", "not plain Unicode text"),
        ("é" * 1001, "shop", "more than 2,000 bytes"),
    ],
    ids=lambda each: ascii(each[:20]),
)
def test_a_bad_spec_is_refused_and_told_why(spec, dimensions, words):
    with pytest.raises(Refused) as refusal:
        named(spec, dimensions)
    assert refusal.value.field == "partitions"
    assert words in refusal.value.message


def test_a_message_lists_long_runs_as_ranges_and_stays_short():
    days = named("2024-01-01/2024-01-09,2024-02-01/2024-02-02")
    assert listed(days, dimensions_of("day")) == "2024-01-01/2024-01-09, 2024-02-01, 2024-02-02"
    assert listed(map(str, range(100, 125)), dimensions_of("shop")).endswith("119 and 5 more")


def test_an_id_from_other_dimensions_does_not_fit():
    found = ["2024-02", r"\N", "2024-13", "2024", "2024-02|a", WHOLE]
    assert [each for each in found if fits(each, dimensions_of("month"))] == found[:2]
