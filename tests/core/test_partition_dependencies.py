import pytest
from pydantic import ValidationError

from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.specs import compact
from tests.core.world import World, days


def lenient(source, output):
    """Any partition of `a` can be built, so every dependency is met."""
    world = World("s > a", "a > b").partition("a", *source.split())
    return world.partition("b", *output.split()) if output else world


def reads(world, target, item="a"):
    plan = world.plan("b", partitions=target)
    assert plan.problems == ()
    return ",".join(compact(plan.steps[-1].reads[item], world.flow.items[item].dimensions))


def span(start, end):
    return {"function": "time_range", "from": start, "to": end}


@pytest.mark.parametrize(
    ("source", "output", "target", "dependency", "expected"),
    [
        ("day", "day", "2024-02-29", None, "2024-02-29"),
        ("hour", "day", "2024-02-29", None, "2024-02-29-00/2024-02-29-23"),
        ("month", "day", "2024-02-29", None, "2024-02"),
        ("day", "month", "2100-02", None, "2100-02-01/2100-02-28"),
        ("month", "year", "2024", None, "2024-01/2024-12"),
        ("day", "day", "2025-01-01", "since_week_start", "2024-12-30/2025-01-01"),
        ("day", "day", "2024-12-30", "since_week_start", "2024-12-30"),
        ("day", "day", "2024-12-29", "since_week_start", "2024-12-23/2024-12-29"),
        ("day", "day", "2024-03-01", "since_month_start", "2024-03-01"),
        ("hour", "hour", "2024-03-02-05", "since_month_start", "2024-03-01-00/2024-03-02-05"),
        ("day", "day", "2024-02-10", "whole_month", "2024-02-01/2024-02-29"),
        ("day", "day", "2024-03-02", span("3 days", "1 day"), "2024-02-28/2024-03-01"),
        ("day", "day", "2024-03-31", span("1 month", "0 days"), "2024-02-01/2024-03-31"),
        ("day", "day", "2024-03-31", span("1 month", "1 month"), "2024-02-01/2024-02-29"),
        ("day", "day", "2024-02-29", span("1 week", "1 week"), "2024-02-19/2024-02-25"),
        ("day", "day", "2024-02-29", span("0 days", "-1 day"), "2024-02-29/2024-03-01"),
        ("day", "day", "2024-02-03", span("2024-01-30", "0 days"), "2024-01-30/2024-02-03"),
        ("month", "month", "2024-02", span(2023, "1 month"), "2023-01/2024-01"),
        ("year", "year", "0002", span("5 years", "0 years"), "0001/0002"),
        ("day", "", None, span("2 days", "1 day"), "2020-11-02/2020-11-03"),
        ("day", "shop", "x", "since_month_start", "2020-11-01/2020-11-04"),
        ("day", "day", r"\N", "whole_month", r"\N"),
        ("shop", "shop", "x", {"function": "values", "values": "y/z,w"}, "w,y,z"),
        ("day", "", None, {"function": "values", "values": "PREVIOUS_DAY"}, "2020-11-03"),
        ("shop day", "day shop", "2024-01-01|x", None, "x|2024-01-01"),
    ],
)
def test_what_a_function_reads(source, output, target, dependency, expected):
    world = lenient(source, output)
    if dependency:
        given = {"function": dependency} if isinstance(dependency, str) else dependency
        world.depend("b", "a", source, **given)
    assert reads(world, target) == expected


def test_offsets_from_now_go_by_the_time_zone():
    world = lenient("day", "").depend("b", "a", "day", **span("0 days", "0 days"))
    world.configure(timezone="Pacific/Auckland")
    assert reads(world, None) == "2020-11-05"


def test_available_partitions_include_those_that_must_be_built_first():
    world = World("s > a", "a > b").partition("s a", "day").touch("s", *days(1, 2, 9))
    assert reads(world, None) == "2020-11-01/2020-11-02,2020-11-09"
    world.depend("b", "a", "day", "latest_available")
    assert world.builds("b") == "a@2020-11-09 b"


def test_available_values_are_those_under_the_other_dimensions():
    world = World("s > b").partition("s", "day", "shop")
    world.touch("s", "2020-11-01|x", "2020-11-01|y", "2020-11-02|x", r"\N|y")
    assert reads(world.partition("b", "day"), "2020-11-02", "s") == "2020-11-02|x"
    world.partition("b", "shop").depend("b", "s", "day", "latest_available")
    assert [reads(world, each, "s") for each in "xy"] == ["2020-11-02|x", "2020-11-01|y"]


def test_a_day_needs_no_hour_that_the_clocks_skipped():
    world = World("s > a", "a > b").partition("s a", "hour").partition("b", "day")
    world.touch("s", *(f"2024-03-31-{hour:02}" for hour in range(24) if hour != 2))
    assert world.problems("b", partitions="2024-03-31") == [("gap", "s")]
    world.configure(timezone="Europe/Oslo")
    assert reads(world, "2024-03-31") == "2024-03-31-00/2024-03-31-01,2024-03-31-03/2024-03-31-23"
    assert world.builds("a", partitions="2024-03-31-01/2024-03-31-02") == "a@2024-03-31-01"
    # A column without a zone can hold that hour all the same, and its rows must not be lost.
    assert reads(world.touch("s", "2024-03-31-02"), "2024-03-31") == "2024-03-31-00/2024-03-31-23"


def test_a_range_that_gives_nothing_is_warned_of():
    world = lenient("day", "day").depend("b", "a", "day", **span("0 months", "1 day"))
    assert world.plan("b", partitions="2024-02-01/2024-02-02").warnings == (
        "The dependencies of makeb give no partition of a for 2024-02-01, "
        "so it reads no rows there.",
    )


@pytest.mark.parametrize(
    ("source", "dimension", "dependency", "words"),
    [
        ("shop", "shop", {"function": "whole_month"}, "needs a time dimension"),
        ("shop", "shop", {"function": "equals"}, "needs that dimension in the output"),
        ("shop", "shpo", {"function": "all_available"}, 'Did you mean "shop"?'),
        ("day", "day", {"function": "values", "values": "2024-02-30"}, "no day 2024-02-30"),
    ],
)
def test_a_dependency_that_does_not_fit_breaks_its_recipe(source, dimension, dependency, words):
    world = lenient(source, "day").depend("b", "a", dimension, **dependency)
    (problem,) = world.plan("b", partitions="2024-01-01").problems
    assert (problem.kind, world.states()["makeb"].state) == ("broken", "broken")
    assert words in problem.message


def test_outputs_need_the_same_dimensions():
    world = World("s > a b").partition("a", "day").partition("b", "month")
    assert (
        "need the same dimensions" in world.plan("a", partitions="2024-01-01").problems[0].message
    )


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"function": "time_range", "to": "0 days"}, "time_range needs from"),
        ({"function": "equals", "values": "a"}, "equals takes no values"),
        (span("1 day", "3 days"), "Offsets count backward, so swap them"),
        (span("1 day", "a while"), '"a while" is not an offset'),
        (span("01.02.2024", "0 days"), "nor an id, like 2020-11-04"),
        (span("2024-02-30", "0 days"), "no day 2024-02-30"),
        ({"function": "python", "code": "x = 1\ndef reads(:"}, "line 2"),
        ({"function": "python", "code": "x = 1"}, "should define the function reads"),
    ],
)
def test_a_malformed_dependency_is_refused(given, words):
    with pytest.raises(ValidationError, match=words):
        Dependency.model_validate(given)
