import pytest

from tests.core.world import World


@pytest.fixture
def world():
    return World("input > a", "a > b", "other > c")


@pytest.mark.parametrize("mode", ["only", "upstream", "upstream-all"])
def test_a_source_is_no_target(world, mode):
    assert world.problems("input", mode=mode) == [("target", "input")]


def test_an_input_that_the_plan_will_not_build_must_exist(world):
    [problem] = world.plan("b", mode="only").problems
    assert (problem.kind, problem.node) == ("missing", "a")
    assert problem.message.startswith("a is not built.")


def test_a_source_that_cannot_be_read_stops_only_plans_that_read_it(world):
    world.unreadable.add("input")
    assert [each.message for each in world.plan("b").problems] == [
        "input cannot be read. Its file is gone."
    ]
    assert world.builds("c") == "c"
    assert world.states()["input"].state == "broken"


def test_a_broken_recipe_stops_only_plans_that_run_it(world):
    world.build().edit("makea", settings={"broken": "No such column."})
    assert world.problems("b") == [("broken", "makea")]
    assert world.builds("b", mode="only") == "b"
    assert world.states()["makea"].explanation == "No such column."


def test_a_schema_that_no_longer_matches_is_named_with_its_columns(world):
    world.edit("makea", settings={"add": ["city"]})
    [problem] = world.plan("b").problems
    assert problem.message == "Recipe makea no longer matches the schema of a: it adds city."
    assert world.states()["a"].schema_difference == "adds city"


def test_updating_schemas_follows_the_plan_and_goes_no_further(world):
    world.edit("makea makec", settings={"add": ["city"]})
    plan = world.plan("b", update_schemas=True)
    assert plan.problems == ()
    assert {item: str(found) for item, found in plan.schema_updates.items()} == {
        "a": "adds city",
        "b": "adds city",
    }
    assert [each.name for each in plan.flow.items["b"].columns] == ["n", "city"]
    assert [each.name for each in world.flow.items["b"].columns] == ["n"]
    assert [*world.plan("a", update_schemas=True).schema_updates] == ["a"]


def test_a_recipe_that_is_broken_over_a_folder_is_reported(world):
    world.edit("a", kind="folder", columns=None)
    world.edit("makeb", settings={"broken": "It reads datasets only."})
    assert world.problems("b") == [("broken", "makeb")]
