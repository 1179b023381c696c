"""A Flow and all facts about it, in memory. Ids are the names."""

from collections import defaultdict
from datetime import UTC, datetime

from hypothesis import settings

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe, Zone
from flowstudio.core.partitions import WHOLE, Slice
from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.partitions.mapping import chosen_dependencies
from flowstudio.core.partitions.periods import PERIODS
from flowstudio.core.planning.facts import Listing, Logic, Stored
from flowstudio.core.planning.outdated import Judge
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.planning.planner import make_plan
from flowstudio.core.planning.states import node_states
from flowstudio.core.schema import Column
from flowstudio.core.sources import FilesSource
from flowstudio.core.values import digest

QUICK = settings(derandomize=True, max_examples=100, deadline=None, database=None)


def days(*numbers):
    return [f"2020-11-{each:02}" for each in numbers]


def dimensions_of(*names):
    """A dimension that is named after a period has that period."""
    return tuple(Dimension(name=each, period=each if each in PERIODS else None) for each in names)


def columns(*names):
    return tuple(Column(name=name, type="integer") for name in names)


def flow_of(*links):
    """Each link is a recipe, written `a b > c`, and named `make` and its first output."""
    recipes = []
    for link in links:
        inputs, outputs = (side.split() for side in link.split(">"))
        name = f"make{outputs[0]}"
        reads = tuple(Input(item=each, alias=each) for each in inputs)
        recipes.append(
            Recipe(kind="recipe", id=name, name=name, type="fake", inputs=reads, outputs=outputs)
        )
    built = {output for recipe in recipes for output in recipe.outputs}
    items = [
        Item(
            kind="dataset",
            id=name,
            name=name,
            schema=columns("n"),
            source=None if name in built else FilesSource(type="files", path=f"/{name}"),
        )
        for name in dict.fromkeys(" ".join(links).replace(">", " ").split())
    ]
    zones = [Zone(kind="zone", id=name, name=name) for name in ("east", "west")]
    project = ProjectSettings(name="Test", variables={"used": 1, "other": 1})
    return Flow.of(project, [*zones, *items, *recipes])


def label(step):
    return " ".join(step.outputs) + (f"@{step.partition}" if step.partition else "")


class World:
    """A recipe passes on its first input's columns. Its settings can `add` one, or be `broken`."""

    def __init__(self, *links):
        self.flow, self.now = flow_of(*links), datetime(2020, 11, 4, 12, tzinfo=UTC)
        self.versions, self.failures = defaultdict(dict), defaultdict(dict)
        self.stamps, self.unreadable = {}, set()
        self.redispatches, self.functions, self.calls = {}, {}, []

    def stored(self, item):
        return self.versions[item.id]

    def set_aside(self, item):
        return ()

    def redispatched(self, item):
        return self.redispatches.get(item.id)

    def listing(self, flow, item):
        problem = "Its file is gone." if item.id in self.unreadable else None
        return Listing(self.stamps.get(item.id, {} if item.dimensions else {WHOLE: "0"}), problem)

    def logic(self, flow, recipe):
        chosen = [(*place, each.brief()) for *place, each in chosen_dependencies(flow, recipe)]
        fingerprint = digest([recipe.settings, [each.item for each in recipe.inputs], chosen])
        variables = frozenset(recipe.settings.get("variables", ()))
        return Logic(fingerprint, variables, recipe.settings.get("redispatch", False))

    def returned(self, flow, call, targets):
        self.calls.append(targets)
        return {each: self.functions[call.recipe](each) for each in targets}

    def inferred(self, flow, recipe):
        if "broken" in recipe.settings:
            return Broken(recipe.settings["broken"])
        schema = flow.inputs(recipe)[0].columns or columns("n")
        schema += columns(*recipe.settings.get("add", ()))
        return tuple(schema if each.kind == "dataset" else () for each in flow.outputs(recipe))

    def edit(self, names, **fields):
        nodes = self.flow.nodes
        self.flow = self.flow.with_nodes(nodes[name].but(**fields) for name in names.split())

    def configure(self, **fields):
        self.flow = Flow(self.flow.settings.but(**fields), self.flow.nodes)

    def touch(self, source, *partitions):
        """Changes these partitions of a source, or adds them."""
        stamps = self.stamps.setdefault(source, {})
        for each in partitions or [WHOLE]:
            stamps[each] = f"{stamps.get(each)}+"
        return self

    def partition(self, names, *dimensions, missing_as_empty=False):
        given = dimensions_of(*dimensions)
        partitioning = Partitioning(dimensions=given, missing_as_empty=missing_as_empty)
        self.edit(names, partitioning=partitioning)
        return self

    def depend(self, output, item, dimension, function, **arguments):
        recipe = self.flow.parents[output]
        dependency = Dependency.model_validate({"function": function, **arguments})
        given = recipe.dependencies.get(item, {}) | {dimension: dependency}
        self.edit(recipe.id, dependencies=recipe.dependencies | {item: given})
        return self

    def plan(self, targets="", succeeded="", **options):
        request = BuildRequest(targets=targets.split(), all=not targets, **options)
        return make_plan(self.flow, self, request, frozenset(map(Slice, succeeded.split())))

    def reasons(self, targets="", **options):
        plan = self.plan(targets, **options)
        assert plan.problems == ()
        return {label(step): step.why.reason for step in plan.steps}

    def builds(self, targets="", **options):
        return " ".join(sorted(self.reasons(targets, **options)))

    def problems(self, targets="", **options):
        return [(each.kind, each.node) for each in self.plan(targets, **options).problems]

    def record(self, item, reads=None):
        whole = {each.item: (WHOLE,) for each in self.flow.parents[item].inputs}
        return Judge(self.flow, self, self.flow.items[item]).record(reads or whole)

    def build(self, targets="", **options):
        """The content follows from all that it depends on, as with a deterministic recipe."""
        for step in self.plan(targets, **options).steps:
            for output in step.outputs:
                record = self.record(output, step.reads)
                self.versions[output][step.partition] = Stored(digest(record), record)
        return self

    def states(self):
        return node_states(self.flow, self, self.failures)
