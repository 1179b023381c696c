import pytest

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe
from flowstudio.recipes import check_recipe, logic_of


def recipe(kind, settings, inputs=(("a", "a"),)):
    reads = [Input(item=item, alias=alias) for item, alias in inputs]
    return Recipe(
        kind="recipe", id="r", name="r", type=kind, inputs=reads, outputs=["o"], settings=settings
    )


def logic(recipe):
    items = [Item(kind="dataset", id=name, name=name) for name in "abop"]
    return logic_of(Flow.of(ProjectSettings(name="Test"), [*items, recipe]), recipe)


@pytest.mark.parametrize(
    ("kind", "settings", "field", "words"),
    [
        ("fitler", {}, "type", 'Did you mean "filter"?'),
        ("sql", {}, "settings.query", "is required"),
        ("sync", {"typo": 1}, "settings.typo", "unknown key"),
        ("sql", {"query": "select ${flor}"}, "settings", 'Did you mean "floor"?'),
        ("filter", {"conditions": [{"column": "a", "value": "${x}"}]}, "settings", "variable x"),
        (
            "filter",
            {"conditions": [{"conditions": [{"column": "a", "operator": "~"}]}]},
            "settings.conditions.0.conditions.0.operator",
            "should be '='",
        ),
        ("join", {"joins": []}, "inputs", "at least 2, not 1"),
    ],
)
def test_settings_that_could_never_run_are_refused_at_their_field(kind, settings, field, words):
    with pytest.raises(Refused) as refusal:
        check_recipe(recipe(kind, settings), {"floor": 1})
    assert (refusal.value.node, refusal.value.field) == ("r", field)
    assert words in refusal.value.message


def test_default_values_do_not_count_for_the_fingerprint():
    brief = recipe("group", {"aggregates": [{"function": "count"}]})
    spelled = recipe("group", {"keys": [], "aggregates": [{"function": "count", "name": ""}]})
    assert logic(brief) == logic(spelled)


def test_swapping_outputs_counts_unless_all_get_the_same_rows():
    join = recipe("join", {"joins": [{"unmatched_left": True}]}, [("a", "a"), ("b", "b")])
    assert logic(join.but(outputs=("o", "p"))) != logic(join.but(outputs=("p", "o")))
    sync = recipe("sync", {})
    assert logic(sync) == logic(sync.but(outputs=("p", "o")))


def test_aliases_count_for_code_and_the_order_of_inputs_for_visual_recipes():
    plain, swapped = [("a", "x"), ("b", "y")], [("b", "y"), ("a", "x")]
    renamed = [("a", "y"), ("b", "x")]
    for kind, settings, same, other in (
        ("sql", {"query": "from x"}, swapped, renamed),
        ("join", {"joins": [{}]}, renamed, swapped),
    ):
        assert logic(recipe(kind, settings, plain)) == logic(recipe(kind, settings, same))
        assert logic(recipe(kind, settings, plain)) != logic(recipe(kind, settings, other))
