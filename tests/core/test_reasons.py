import pytest

from flowstudio.core.nodes import Position
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.states import Failure
from tests.core.world import World, columns


@pytest.fixture
def world():
    world = World("far > near", "near input > target")
    world.edit("maketarget", settings={"variables": ["used"]})
    return world.build()


def _read_otherwise(world):
    world.edit("input", source=world.flow.items["input"].source.but(separator=";"))


def _rebuild_near(world):
    world.touch("far")
    world.build("near")


# From the last in precedence to the first.
CAUSES = {
    "upstream_rebuilt": lambda world: world.touch("far"),
    "input_changed": _rebuild_near,
    "source_changed": lambda world: world.touch("input"),
    "settings_changed": _read_otherwise,
    "variable_changed": lambda world: world.configure(variables={"used": 2}),
    "recipe_changed": lambda world: world.edit("maketarget", settings={"variables": [], "v": 2}),
    "never_built": lambda world: world.versions.pop("target"),
}


@pytest.mark.parametrize("reason", CAUSES)
def test_each_cause_gives_its_reason_in_plan_and_badge(world, reason):
    CAUSES[reason](world)
    assert world.reasons("target")["target"] == world.states()["target"].reason == reason
    assert world.build("target").builds("target") == ""


def test_the_first_reason_that_applies_is_given(world):
    for reason, cause in CAUSES.items():
        cause(world)
        world.touch("far")
        assert world.reasons("target")["target"] == reason


@pytest.mark.parametrize("item", ["target", "input", "near"])
def test_its_own_schema_and_its_inputs_count_as_settings(world, item):
    world.edit(item, columns=columns("n", "m"))
    assert world.states()["target"].explanation == f"The schema or settings of {item} changed"


def test_the_time_zone_counts_as_a_setting(world):
    world.configure(timezone="Europe/Oslo")
    assert world.reasons("target") == {"near": "settings_changed", "target": "settings_changed"}


@pytest.mark.parametrize("value", [1.0, True, "1"])
def test_a_variable_of_another_type_has_changed(world, value):
    world.configure(variables={"used": value})
    assert world.reasons("target") == {"target": "variable_changed"}


def test_labels_and_unused_variables_outdate_nothing(world):
    world.configure(name="Renamed", variables={"used": 1, "other": 2, "new": 3})
    world.edit("near makenear input", description="Hi", tags=("t",), position=Position(x=1, y=2))
    world.edit("near", name="renamed", zone="east", rebuild="explicit")
    world.edit("input target", columns=(columns("n")[0].but(description="A number"),))
    assert world.builds("target near") == ""


def test_an_outdated_item_that_is_held_back_does_not_outdate_its_readers(world):
    world.edit("near", rebuild="explicit")
    world.touch("far")
    states = world.states()
    assert (states["near"].state, states["target"].state) == ("outdated", "up_to_date")


def test_a_failure_shows_until_a_possible_cause_changes(world):
    world.touch("input")
    world.failures["target"][WHOLE] = Failure("It blew up", world.record("target"), job=1)
    state = world.states()["target"]
    assert (state.state, state.explanation) == ("failed", "It blew up")
    world.touch("input")
    assert world.states()["target"].state == "outdated"
