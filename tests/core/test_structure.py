import pytest

from flowstudio.core.errors import Refused
from flowstudio.core.nodes import Input
from flowstudio.core.validation import check_structure
from tests.core.world import World, flow_of


def _reads(*pairs):
    return tuple(Input(item=item, alias=alias) for item, alias in pairs)


@pytest.mark.parametrize(
    ("node", "fields", "words"),
    [
        ("b", {"name": "A"}, 'The name "A" is taken by the dataset a'),
        ("makeb", {"name": "input"}, 'The name "input" is taken'),
        ("west", {"name": "EAST"}, "taken by the zone east"),
        ("a", {"zone": "north"}, "a zone that does not exist"),
        ("b", {"zone": "east"}, "outputs in different zones: b, c"),
        ("makea", {"inputs": _reads(("gone", "gone"))}, "reads gone, which would not exist"),
        ("makeb", {"inputs": _reads(("a", "t"), ("input", "T"))}, 'two inputs called "T"'),
        ("makea", {"outputs": ()}, "would lack its output"),
        ("makea", {"outputs": ("a", "a")}, "lists the output a twice"),
        ("makeb", {"outputs": ("input",)}, "cannot build input, which is a source"),
        ("makeb", {"outputs": ("a",)}, "An item has one parent recipe"),
        ("makea", {"inputs": _reads(("a", "a"))}, "cycle: a → a."),
    ],
)
def test_a_flow_that_does_not_hold_together_is_refused(node, fields, words):
    world = World("input > a", "a > b c")
    world.edit(node, **fields)
    with pytest.raises(Refused) as refusal:
        check_structure(world.flow)
    assert words in refusal.value.message


def test_a_cycle_is_spelled_out_without_what_only_hangs_on_it():
    with pytest.raises(Refused, match=r"cycle: x → y → z → x\."):
        check_structure(flow_of("input z > x", "x > y", "y > z", "x > after"))
