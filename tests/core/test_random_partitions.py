"""Laws that hold for any partitioned Flow, whatever is built of it."""

from itertools import product

from hypothesis import assume, given
from hypothesis import strategies as st

from flowstudio.core.planning.states import Survey
from tests.core.world import QUICK, World

DAYS = ["2020-01-30", "2020-01-31", "2020-02-01", "2020-02-02", "2020-02-03"]
VALUES = {"day": DAYS, "month": ["2020-01", "2020-02"], "shop": ["x", "y"]}
LAYOUTS = [("day",)] * 4 + [("day", "shop"), ("shop", "day"), ("month",), ("shop",), ()]
ANYWHERE = [{"function": name} for name in ("all_available", "latest_available", "python")]
ON_TIME = [
    {"function": "since_week_start"},
    {"function": "since_month_start"},
    {"function": "time_range", "from": "1 day", "to": "0 days"},
    {"function": "time_range", "from": "2 days", "to": "1 day"},
    {"function": "time_range", "from": DAYS[1], "to": "0 days"},
]
MODES = ["upstream", "upstream-all", "only"]


def ids_of(item):
    return [*map("|".join, product(*(VALUES[each.name] for each in item.dimensions)))]


def _draw_dependency(draw, world, recipe, item, name):
    options = [None] * 5 + ANYWHERE + [{"function": "values", "values": VALUES[name][1]}]
    if dependency := draw(st.sampled_from(options + ON_TIME * (name != "shop"))):
        if dependency["function"] == "python":
            if recipe.id in world.functions:
                return
            world.functions[recipe.id] = lambda target: VALUES[name][: 1 + ("31" in target)]
            dependency = {**dependency, "code": "def reads(partition): ..."}
        world.depend(recipe.outputs[0], item.id, name, **dependency)


@st.composite
def worlds(draw):
    """A Flow that was built, and then changed and partly built again."""
    names, links = ["s0", "s1"], []
    for index in range(draw(st.integers(1, 4))):
        inputs = draw(st.lists(st.sampled_from(names[::-1]), min_size=1, max_size=2, unique=True))
        links.append(f"{' '.join(inputs)} > a{index}")
        names.append(f"a{index}")
    world = World(*links)
    for name in [*world.flow.items]:
        if layout := draw(st.sampled_from(LAYOUTS[:4] if name == names[-1] else LAYOUTS)):
            world.partition(name, *layout, missing_as_empty=draw(st.booleans()))
        if world.flow.items[name].source:
            world.touch(name, *ids_of(world.flow.items[name]))
    for recipe in world.flow.order:
        for item in world.flow.inputs(recipe):
            for each in item.dimensions:
                _draw_dependency(draw, world, recipe, item, each.name)
    world.build(skip_missing=True)
    for _ in range(draw(st.integers(1, 6))):
        item = draw(st.sampled_from([*world.flow.items.values()]))
        partition, choice = draw(st.sampled_from(ids_of(item))), draw(st.integers(0, 5))
        if item.source and partition and choice > 3:
            world.stamps[item.id].pop(partition, None)
        elif item.source:
            world.touch(item.id, partition)
        elif choice < 2:
            world.versions[item.id].pop(partition, None)
        elif choice == 2:
            world.edit(f"make{item.id}", settings={"v": draw(st.integers(0, 1))})
        elif choice == 3:
            world.edit(item.id, rebuild="explicit")
        else:
            mode = draw(st.sampled_from(MODES))
            world.build(item.id, mode=mode, partitions=partition or None, skip_missing=True)
    world.last = names[-1]
    return world


def activities(plan):
    """Each with what it reads, its reason, and the activities that it waits for."""
    return {
        (step.recipe, step.partition): (
            {item: [*partitions] for item, partitions in step.reads.items()},
            step.why.reason,
            {plan.steps[each][:2] for each in step.needs},
        )
        for step in plan.steps
    }


@QUICK
@given(worlds(), st.sampled_from(MODES), st.booleans(), st.integers(0, 2), st.integers(3, 4))
def test_the_plan_of_a_range_is_the_union_of_its_partitions_plans(world, mode, skip, first, last):
    def plan(spec):
        return world.plan(world.last, mode=mode, partitions=spec, skip_missing=skip)

    whole, singles = plan(f"{DAYS[first]}/{DAYS[last]}"), [*map(plan, DAYS[first : last + 1])]
    union = {}
    for key, activity in (pair for each in singles for pair in activities(each).items()):
        assert union.setdefault(key, activity) == activity
    assert activities(whole) == union
    assert len(whole.steps) == len(union)
    assert bool(whole.problems) == any(each.problems for each in singles)


@QUICK
@given(worlds(), st.data())
def test_downstream_of_several_partitions_is_the_union_too(world, data):
    # Which partition is the latest depends on what else the same job builds.
    assume("latest_available" not in str([e.dependencies for e in world.flow.recipes.values()]))
    item = data.draw(st.sampled_from([e for e in world.flow.items.values() if e.dimensions]))

    def built(spec):
        return activities(world.plan(item.id, mode="downstream", partitions=spec)).keys()

    partitions = ids_of(item)[:3]
    assert built(",".join(partitions)) == {key for each in partitions for key in built(each)}


@QUICK
@given(worlds())
def test_a_partitions_badge_gives_the_reason_of_an_upstream_build(world):
    survey, nodes = Survey.of(world.flow, world, {}, world.flow.order), world.states()
    for item, states in survey.partitions.items():
        for partition, state in states.items():
            steps = world.plan(item, partitions=partition or None).steps
            planned = [step.why.reason for step in steps if item in step.outputs]
            assert planned == [*filter(None, [state.reason])]
            assert not planned or nodes[item].state != "up_to_date"


@QUICK
@given(worlds())
def test_a_build_leaves_what_building_everything_again_would(world):
    options = {"partitions": f"{DAYS[0]}/{DAYS[-1]}", "skip_missing": True}
    # The second round is for wildcards, which also find what only the first had a reason to build.
    for _ in range(2):
        world.build(world.last, **options)
    assert world.plan(world.last, **options).steps == ()
    before = {item: {**versions} for item, versions in world.versions.items()}
    assert world.build(world.last, mode="upstream-all", **options).versions == before
