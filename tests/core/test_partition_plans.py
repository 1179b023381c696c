"""Modes, reasons, gaps and orphans, partition by partition."""

import pytest

from flowstudio.core.errors import Broken, Refused
from flowstudio.core.partitions import specs
from flowstudio.core.planning import catalogue
from flowstudio.core.planning.states import Failure
from tests.core.world import World, columns, days

D1, D2, D3, D4 = days(1, 2, 3, 4)


@pytest.fixture
def world():
    """Three days, built. `b` reads `a` since the month's start, and `total` reads all of `b`."""
    world = World("s > a", "a > b", "b > total").partition("s a b", "day").touch("s", D1, D2, D3)
    return world.depend("b", "a", "day", "since_month_start").build()


def builds(world, *arguments, **options):
    return world.builds(*arguments, **options).replace("@2020-11-0", "")


@pytest.mark.parametrize(
    ("mode", "target", "spec", "expected"),
    [
        ("only", "b", D3, "b3"),
        ("upstream", "b", D1, ""),
        ("upstream", "b", D3, "a2 b3"),
        ("upstream", "total", None, "a2 b2 b3 total"),
        ("upstream-all", "b", D2, "a1 a2 b2"),
        ("downstream", "s", D2, "a2 b2 b3 total"),
        ("downstream", "a", D3, "b3 total"),
        ("outputs", "s", None, "a2 b2 b3 total"),
        ("outputs-all", "a", None, "a1 a2 a3 b1 b2 b3 total"),
    ],
)
def test_each_mode_reaches_its_partitions(world, mode, target, spec, expected):
    assert builds(world.touch("s", D2), target, mode=mode, partitions=spec) == expected


def test_an_activity_waits_only_for_what_it_reads(world):
    steps = world.plan("b", mode="upstream-all", partitions=f"{D1}/{D2}").steps
    assert [step.needs for step in steps] == [(), (), (0,), (0, 1)]


def test_downstream_builds_the_same_id_and_built_readers_but_no_others(world):
    del world.versions["b"][D2]
    assert builds(world, "s", mode="downstream", partitions=D1) == "a1 b1 b3 total"
    plan = world.touch("s", D4).plan("s", mode="downstream", partitions=D4)
    assert plan.steps[-1].reads == {"b": (D1, D3, D4)}


def test_downstream_builds_the_covering_period():
    world = World("s > m").partition("s", "day", missing_as_empty=True).partition("m", "month")
    assert world.touch("s", D1).builds("s", mode="downstream", partitions=D1) == "m@2020-11"


def test_downstream_from_an_unpartitioned_item_builds_what_is_built():
    world = World("s rates > a").partition("s a", "day").touch("s", D1, D2)
    assert builds(world.build("a", partitions=D2), "rates", mode="downstream") == "a2"


def test_the_outputs_modes_name_partitions_of_the_final_items():
    world = World("s > a", "a > m").partition("s a", "month").partition("m", "year")
    world.touch("s", *(f"2020-{month:02}" for month in range(1, 13)))
    assert len(world.reasons("s", mode="outputs", partitions="2020")) == 13


def test_each_reason_holds_for_just_its_partitions(world):
    del world.versions["a"][D3]
    assert world.touch("s", D2).reasons("b", partitions="*") == {
        f"a@{D2}": "source_changed",
        f"a@{D3}": "never_built",
        f"b@{D2}": "upstream_rebuilt",
        f"b@{D3}": "input_changed",
    }


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda world: world.depend("b", "a", "day", "equals"), "recipe_changed"),
        (lambda world: world.configure(variables={"used": 2}), "variable_changed"),
        (lambda world: world.configure(timezone="Europe/Oslo"), "settings_changed"),
        (lambda world: world.partition("a", "day", missing_as_empty=True), "settings_changed"),
        (lambda world: world.edit("a b", columns=columns("m")), "settings_changed"),
    ],
)
def test_an_edit_outdates_a_partition_until_it_is_taken_back(world, edit, reason):
    world.edit("makeb", settings={"variables": ["used"]})
    world.edit("a", rebuild="explicit")
    before = world.build().flow
    edit(world)
    assert world.reasons("b", partitions=D2) == {f"b@{D2}": reason}
    world.flow = before
    assert world.reasons("b", partitions=D2) == {}


def test_spelling_out_the_default_dependency_outdates_nothing(world):
    assert world.depend("a", "s", "day", "equals").builds() == ""


def test_reading_another_set_of_partitions_is_a_change(world):
    world.touch("s", D4).build("b", partitions=D4)
    assert world.reasons() == {"total": "input_changed"}


@pytest.mark.parametrize("rebuild", ["explicit", "protected"])
def test_an_item_that_is_held_back_offers_only_what_it_has(world, rebuild):
    world.touch("s", D2, D4).edit("a", rebuild=rebuild)
    assert builds(world, "total") == ""
    assert builds(world, "b", mode="upstream-all", partitions="*") == "b1 b2 b3"
    assert builds(world, "s", mode="downstream", partitions=D2) == "b2 b3 total"
    kind = "missing_explicit" if rebuild == "explicit" else "gap"
    assert world.problems("b", partitions=D4) == [(kind, "a")]


def test_an_explicit_target_builds_what_the_other_targets_need_of_it(world):
    world.touch("s", D2, D4).edit("a", rebuild="explicit")
    assert builds(world, "a b", partitions=D4) == "a2 a4 b4"


def test_downstream_cannot_step_over_a_recipe_whose_function_fails(world):
    def fail(target):
        raise Broken("failed.")

    world.functions["makeb"] = fail
    world.depend("b", "a", "day", "python", code="def reads(partition): ...")
    world.edit("b", rebuild="explicit")
    assert world.problems("s", mode="downstream", partitions=D1) == [("broken", "makeb")]


def test_stopping_at_the_zone_reads_what_exists_outside(world):
    world.touch("s", D2, D4).edit("b total", zone="east")
    assert builds(world, "total", stop_at_zone=True) == ""
    assert world.problems("b", partitions=D4, stop_at_zone=True) == [("gap", "a")]


def test_a_partitioned_target_needs_a_spec_and_others_take_none(world):
    (problem,) = world.plan("b").problems
    assert (problem.kind, "Say which partitions" in problem.message) == ("partitions", True)
    with pytest.raises(Refused, match="total, which is not partitioned"):
        world.plan("total", partitions=D1)


def test_building_all_takes_a_spec_for_each_partitioning():
    world = World("s > a", "t > b").partition("s a", "day").partition("t b", "shop")
    world.touch("s", D1, D2).touch("t", "x", "y")
    assert builds(world) == "a1 a2 b@x b@y"
    assert builds(world, partitions_by_item={"b": "y"}) == "a1 a2 b@y"
    assert world.problems(partitions="y") == [("partitions", "a")]


def test_gaps_are_listed_or_skipped(world):
    world.touch("s", D4, "2020-11-06")
    (problem,) = world.plan("b", partitions=f"{D4}/2020-11-07").problems
    assert (problem.kind, problem.node) == ("gap", "s")
    assert "s lacks the partitions 2020-11-05, 2020-11-07" in problem.message
    options = {"partitions": f"{D4}/2020-11-07", "skip_missing": True}
    assert builds(world, "b", **options) == "a4 b4"
    assert world.plan("b", **options).warnings == (
        "Left out 2020-11-05, 2020-11-06, 2020-11-07 of b, for gaps in the inputs.",
    )


def test_all_available_says_what_it_leaves_out(world):
    world.touch("s", "2020-11-05")
    assert "partitions of b, for gaps in the inputs: 2020-11-05" in world.plan().warnings[0]


def test_a_wildcard_that_finds_nothing_is_a_gap():
    world = World("s > a", "a > total").partition("s a", "day")
    assert world.problems("a", partitions="*") == [("gap", "a")]
    assert world.problems("total") == [("gap", "a")]


def test_a_partition_that_counted_as_empty_outdates_its_readers_when_it_comes(world):
    world.partition("a", "day", missing_as_empty=True).touch("s", "2020-11-05").build()
    assert world.versions["b"]["2020-11-05"].record["inputs"]["a"].keys() == {*days(1, 2, 3, 5)}
    assert builds(world.touch("s", D4), "b", partitions="2020-11-05") == "a4 b5"


def test_a_lost_partition_is_named_beside_those_that_are_left():
    world = World("s > b").partition("s b", "day").depend("b", "s", "day", "since_month_start")
    world.touch("s", D1, D2, D3).build()
    del world.stamps["s"][D2]
    assert world.states()["b"].explanation == f"{D2}: s no longer has {D2}"
    assert f"It has {D1}, {D3}." in world.plan().problems[0].message


def test_an_orphan_is_still_read_but_never_built(world):
    del world.stamps["s"][D3]
    world.edit("makea", settings={"v": 2})
    assert builds(world) == "a1 a2 b1 b2 b3 total"
    assert (
        f"a has orphaned partitions, whose inputs no longer exist: {D3}" in world.plan().warnings[0]
    )
    assert builds(world, "a", partitions=D3) == ""
    assert builds(world, "a", mode="only", partitions="*") == "a1 a2"
    assert world.problems("a", mode="only", partitions=f"{D2}/{D3}") == [("gap", "a")]
    assert world.build().states()["a"].partitions.orphaned == 1


def test_what_is_no_orphan(world):
    world.versions["a"].clear()
    assert world.states()["b"].partitions.orphaned == 0
    world.unreadable.add("s")
    world.stamps["s"].clear()
    assert world.states()["b"].partitions.orphaned == 0
    lenient = World("s > a").partition("s a", "day", missing_as_empty=True).touch("s", D1).build()
    lenient.stamps["s"].clear()
    assert lenient.reasons() == {f"a@{D1}": "source_changed"}


def test_a_partition_that_lost_only_some_inputs_has_a_gap():
    world = World("s > b").partition("s b", "day").touch("s", D1, D2)
    world.depend("b", "s", "day", "since_month_start").build()
    del world.stamps["s"][D1]
    assert world.problems("b", partitions=D2) == [("gap", "s")]
    assert world.states()["b"].state == "outdated"


def test_a_node_takes_the_state_of_its_worst_partition(world):
    assert world.states()["b"].state == "up_to_date"
    state = world.touch("s", D4).states()["b"]
    assert (state.state, state.explanation) == ("outdated", f"{D4}: Not built yet")
    world.failures["a"][D1] = Failure("Boom", world.record("a", {"s": [D1]}), 7)
    states = world.touch("s", D3).states()
    assert (states["a"].state, states["a"].failed_job) == ("failed", 7)
    counts = {"total": 4, "up_to_date": 2, "outdated": 1, "never_built": 1}
    assert states["b"].partitions.brief() == counts


def test_too_large_a_plan_is_refused_without_listing_it(world, monkeypatch):
    def parts_of(choice):
        assert specs.size_of((choice,)) == 1
        return specs.parts_of(choice)

    monkeypatch.setattr(catalogue, "parts_of", parts_of)
    (problem,) = world.plan("b", partitions="0001-01-01/9999-12-31").problems
    assert "at least 3,652,059 partitions, and the limit is 250,000" in problem.message
    world.depend("b", "a", "day", "time_range", **{"from": "1000 years", "to": "0 days"})
    with pytest.raises(Refused, match="the limit is 250,000"):
        world.plan("b", partitions=D1)
    assert "cannot be checked" in world.states()["b"].explanation
