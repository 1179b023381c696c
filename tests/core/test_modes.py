import pytest

from flowstudio.core.errors import Refused
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.planning.planner import make_plan
from tests.core.world import World

LINKS = ("input > a", "a > b", "other > c", "b c > output", "a > side")


@pytest.fixture
def world():
    return World(*LINKS).build()


@pytest.mark.parametrize(
    ("mode", "target", "when_current", "when_other_changed"),
    [
        ("only", "output", "output", "output"),
        ("upstream", "output", "", "c output"),
        ("upstream", "b", "", ""),
        ("upstream-all", "output", "a b c output", "a b c output"),
        ("downstream", "a", "b output side", "b output side"),
        ("downstream", "output", "", ""),
        ("outputs", "input", "", "c output"),
        ("outputs", "output", "", "c output"),
        ("outputs-all", "b", "a b c output", "a b c output"),
        ("outputs-all", "input", "a b c output side", "a b c output side"),
    ],
)
def test_what_each_mode_builds(world, mode, target, when_current, when_other_changed):
    assert world.builds(target, mode=mode) == when_current
    world.touch("other")
    assert world.builds(target, mode=mode) == when_other_changed


@pytest.mark.parametrize("mode", ["only", "upstream-all", "downstream", "outputs-all"])
def test_forced_modes_give_no_other_reason(world, mode):
    world.touch("input")
    assert set(world.reasons("a", mode=mode).values()) == {"forced"}


def test_a_step_needs_the_steps_that_build_its_inputs():
    steps = World(*LINKS).plan("output side").steps
    needs = {step.outputs[0]: {steps[at].outputs[0] for at in step.needs} for step in steps}
    assert needs == {"a": set(), "c": set(), "b": {"a"}, "side": {"a"}, "output": {"b", "c"}}
    assert all(at < position for position, step in enumerate(steps) for at in step.needs)


def test_a_recipe_stands_for_its_outputs(world):
    assert world.builds("makeb", mode="only") == "b"


def test_the_walk_stops_at_the_zone_boundary_and_does_not_pass_through():
    world = World("input > a", "a > b", "b > c", "c > d").build()
    world.edit("a c d", zone="east")
    world.touch("input")
    assert world.builds("d", stop_at_zone=True) == ""
    assert world.builds("d", mode="upstream-all", stop_at_zone=True) == "c d"
    assert [*world.plan("d", stop_at_zone=True).held_back] == ["b"]


def test_a_target_is_not_said_to_be_unchecked_because_another_lies_in_another_zone(world):
    world.edit("b", zone="east")
    assert world.plan("a b", stop_at_zone=True).held_back == {}


def test_build_all_starts_at_the_final_items_of_the_flow_or_a_zone():
    world = World(*LINKS)
    world.edit("b c", zone="east")
    assert world.builds() == "a b c output side"
    assert world.builds(zone="east") == "a b c"
    assert world.builds(zone="west") == ""
    assert world.build().builds(zone="east", mode="upstream-all", stop_at_zone=True) == "b c"


def test_a_retry_does_not_force_what_succeeded(world):
    assert world.builds("output", mode="upstream-all", succeeded="a c") == "b output"
    world.touch("other")
    reasons = world.reasons("output", mode="upstream-all", succeeded="a c")
    assert reasons == {"b": "forced", "c": "source_changed", "output": "forced"}


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({}, "Name what to build"),
        ({"targets": ["a"], "all": True}, "not both"),
        ({"targets": ["a"], "zone": "east"}, "only be given when building all"),
        ({"all": True, "mode": "downstream"}, "Building all needs the mode upstream"),
        ({"targets": ["a"], "mode": "only", "stop_at_zone": True}, "boundary needs the mode"),
        ({"targets": ["outptu"]}, 'nothing named "outptu". Did you mean "output"?'),
        ({"all": True, "zone": "north"}, 'no zone "north"'),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(world, request_, words):
    with pytest.raises(Refused) as refusal:
        make_plan(world.flow, world, BuildRequest(**request_))
    assert words in refusal.value.message


def test_a_chain_of_five_thousand_is_planned_and_updated():
    world = World(*(f"n{index} > n{index + 1}" for index in range(5000))).build()
    world.edit("maken1", settings={"add": ["extra"]})
    plan = world.plan("n5000", update_schemas=True)
    assert [step.outputs[0] for step in plan.steps] == [f"n{index + 1}" for index in range(5000)]
    assert (len(plan.schema_updates), plan.problems) == (5000, ())
    assert world.states()["n5000"].reason == "upstream_rebuilt"
