from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from flowstudio.core.changes import Operation, operations_between, perform
from flowstudio.core.flow import Flow
from flowstudio.core.values import canonical
from tests.core.world import QUICK, World

OPERATIONS = TypeAdapter(list[Operation])


@st.composite
def worlds(draw):
    """A Flow that was built, and then edited and partly built again."""
    items, links = ["s0", "s1"], []
    for index in range(draw(st.integers(1, 6))):
        inputs = draw(st.lists(st.sampled_from(items), min_size=1, max_size=3, unique=True))
        outputs = [f"a{index}", f"b{index}"][: draw(st.integers(1, 2))]
        links.append(f"{' '.join(inputs)} > {' '.join(outputs)}")
        items = items + outputs
    world = World(*links).build()
    for _ in range(draw(st.integers(0, 8))):
        item = draw(st.sampled_from(items[2:]))
        match draw(st.integers(0, 5)):
            case 0:
                world.touch(draw(st.sampled_from(items[:2])))
            case 1:
                changed = {"variables": ["used"], "v": draw(st.integers(0, 1))}
                world.edit(world.flow.parents[item].id, settings=changed)
            case 2:
                world.configure(variables={"used": draw(st.sampled_from([1, 1.0, True, "1"]))})
            case 3:
                world.edit(item, rebuild=draw(st.sampled_from(["explicit", "protected"])))
            case 4:
                world.versions.pop(item, None)
            case 5:
                world.build(item, mode=draw(st.sampled_from(["only", "upstream", "downstream"])))
    return world


@QUICK
@given(worlds())
def test_a_badge_gives_the_reason_of_an_upstream_build(world):
    states = world.states()
    for item in world.flow.parents:
        if world.flow.items[item].rebuild != "protected":
            planned = [step.why.reason for step in world.plan(item).steps if item in step.outputs]
            assert planned == [*filter(None, [states[item].reason])]


@QUICK
@given(worlds())
def test_after_building_all_nothing_is_left_to_build(world):
    assert world.build().plan().steps == ()


def _spelled(flow: Flow):
    return canonical([flow.settings.plain(), {k: node.plain() for k, node in flow.nodes.items()}])


@QUICK
@given(worlds(), worlds(), st.booleans())
def test_stored_operations_lead_from_one_flow_to_another_and_back(one, other, other_kind):
    if other_kind:
        other.edit("a0", kind="folder", columns=None)
    for start, end in ((one.flow, other.flow), (other.flow, one.flow)):
        stored = canonical([each.plain() for each in operations_between(start, end)])
        assert _spelled(perform(start, OPERATIONS.validate_json(stored))) == _spelled(end)
    assert operations_between(one.flow, one.flow.with_nodes([])) == []
