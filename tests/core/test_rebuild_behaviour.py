import pytest
from pydantic import ValidationError

from flowstudio.core.nodes import Item
from tests.core.world import World

LINKS = ("input > a", "a > b", "other > c", "b c > output")


@pytest.fixture
def world():
    return World(*LINKS).build()


@pytest.mark.parametrize("rebuild", ["explicit", "protected"])
@pytest.mark.parametrize(
    ("mode", "target", "built"),
    [
        ("upstream-all", "output", "c output"),
        ("downstream", "input", "a output"),
        ("outputs-all", "input", "c output"),
    ],
)
def test_an_item_that_is_held_back(world, rebuild, mode, target, built):
    world.edit("b", rebuild=rebuild)
    assert world.builds(target, mode=mode) == built
    assert [*world.plan(target, mode=mode).held_back] == ["b"]


def test_what_lies_behind_it_is_built_if_another_path_leads_there():
    world = World("input > a", "a > b", "a b > output").build()
    world.edit("b", rebuild="explicit")
    assert world.builds("output", mode="upstream-all") == "a output"


@pytest.mark.parametrize(
    ("mode", "built"), [("only", "b"), ("upstream", "a b"), ("upstream-all", "a b")]
)
def test_as_a_target_an_explicit_item_is_built_and_a_protected_one_refused(world, mode, built):
    world.touch("input")
    world.edit("b", rebuild="explicit")
    assert world.builds("b", mode=mode) == built
    world.edit("b", rebuild="protected")
    assert world.problems("b", mode=mode) == [("target", "b")]


def test_final_items_are_not_explicit_targets(world):
    world.edit("output", rebuild="explicit")
    assert world.builds(mode="upstream-all") == ""
    assert world.builds("output", mode="outputs-all") == ""


def test_an_explicit_item_that_was_never_built_can_be_added_to_the_targets():
    world = World(*LINKS)
    world.edit("b", rebuild="explicit")
    assert world.problems("output") == [("missing_explicit", "b")]
    assert world.problems() == [("missing", "b")]
    assert world.builds("output b") == "a b c output"


def test_folders_and_models_are_planned_like_datasets():
    world = World("input > files", "files > model", "input model > scores")
    world.edit("files", kind="folder", columns=None)
    world.edit("model", kind="model", columns=None, rebuild="explicit")
    assert world.builds("model scores") == "files model scores"
    world.build("model scores").touch("input")
    assert world.reasons("scores") == {"scores": "source_changed"}
    assert world.builds("model", mode="only") == "model"


def test_a_model_is_explicit_by_default_and_cannot_be_protected():
    assert Item(kind="model", id="m", name="m").rebuild == "explicit"
    with pytest.raises(ValidationError, match="cannot be write-protected"):
        Item(kind="model", id="m", name="m", rebuild="protected")


def test_a_recipe_builds_all_its_outputs_in_one_step_but_for_those_held_back():
    world = World("input > left right")
    assert world.reasons("left") == {"left right": "never_built"}
    world.edit("right", rebuild="protected")
    assert world.reasons("left") == world.reasons("makeleft") == {"left": "never_built"}


def test_of_several_outputs_the_reason_that_comes_first_is_given():
    world = World("input > a", "a > left right").build()
    world.touch("input")
    del world.versions["right"]
    assert world.reasons("left right")["left right"] == "never_built"
