"""A Flow and all facts about it, in memory. Ids are the names."""

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe, Zone
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.facts import Listing, Logic, Stored
from flowstudio.core.planning.outdated import record_now
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.planning.planner import make_plan
from flowstudio.core.planning.states import node_states
from flowstudio.core.schema import Column
from flowstudio.core.sources import FilesSource
from flowstudio.core.values import digest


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
    settings = ProjectSettings(name="Test", variables={"used": 1, "other": 1})
    return Flow.of(settings, [*zones, *items, *recipes])


class World:
    """A recipe passes on its first input's columns. Its settings can `add` one, or be `broken`."""

    def __init__(self, *links):
        self.flow = flow_of(*links)
        self.versions, self.stamps, self.unreadable, self.failures = {}, {}, set(), {}

    def stored(self, where):
        return self.versions.get(where)

    def listing(self, flow, where):
        problem = "Its file is gone." if where.item in self.unreadable else None
        return Listing(str(self.stamps.get(where.item)), problem)

    def logic(self, recipe):
        fingerprint = digest([recipe.settings, [each.item for each in recipe.inputs]])
        return Logic(fingerprint, frozenset(recipe.settings.get("variables", ())))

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

    def touch(self, source):
        self.stamps[source] = self.stamps.get(source, 0) + 1

    def plan(self, targets="", succeeded="", **options):
        request = BuildRequest(targets=targets.split(), all=not targets, **options)
        return make_plan(self.flow, self, request, frozenset(map(Slice, succeeded.split())))

    def reasons(self, targets="", **options):
        plan = self.plan(targets, **options)
        assert plan.problems == ()
        return {" ".join(step.outputs): step.why.reason for step in plan.steps}

    def builds(self, targets="", **options):
        return " ".join(sorted(self.reasons(targets, **options)))

    def problems(self, targets="", **options):
        return [(each.kind, each.node) for each in self.plan(targets, **options).problems]

    def record(self, item):
        recipe = self.flow.parents[item]
        reads = [Slice(each.item) for each in recipe.inputs]
        return record_now(self.flow, self, recipe, self.flow.items[item], reads)

    def build(self, targets="", **options):
        """The content follows from all that it depends on, as with a deterministic recipe."""
        for step in self.plan(targets, **options).steps:
            for output in step.outputs:
                record = self.record(output)
                self.versions[Slice(output)] = Stored(digest(record.plain()), record)
        return self

    def states(self):
        return node_states(self.flow, self, self.failures)
