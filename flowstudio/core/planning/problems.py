"""What keeps a plan from running."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import partial

from flowstudio.core.derived import Derived
from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.specs import compact, listed
from flowstudio.core.planning.awaiting import schema_inputs
from flowstudio.core.planning.facts import Facts
from flowstudio.core.planning.outdated import Rebuilt
from flowstudio.core.planning.plan import BuildRequest, Problem, Step
from flowstudio.core.schema import Difference, difference, updated

_differences: Derived[Difference | None] = Derived()


def mismatches(flow: Flow, facts: Facts, recipe: Recipe) -> Iterator[tuple[Item, Difference]]:
    """The outputs whose declared schema is not the inferred one, each as it would be if updated."""
    inferred = facts.inferred(flow, recipe)
    if isinstance(inferred, tuple):
        for item, schema in zip(flow.outputs(recipe), inferred, strict=True):
            compare = partial(difference, item.columns or (), schema)
            if found := _differences.of(item, compare, (schema,)):
                yield item.but(columns=updated(item.columns, schema)), found


def broken(recipe: Recipe, error: Broken, verdict: str = "is broken") -> Problem:
    message = f"Recipe {recipe.name} {verdict}. {error.message}"
    return Problem(kind="broken", node=recipe.id, message=message)


def unfit(
    flow: Flow,
    facts: Facts,
    recipe: Recipe,
    outputs: Container[str],
    updates: Container[str],
    built: Container[str],
) -> list[Problem]:
    inferred = facts.inferred(flow, recipe)
    if isinstance(inferred, Broken):
        # An input without a schema is a consequence: its cause is reported where it lies.
        datasets = schema_inputs(flow, recipe)
        if any(item.columns is None and item.id in flow.parents for item in datasets):
            return []
        new = ", ".join(item.name for item in flow.inputs(recipe) if item.id in updates)
        verdict = f"would be broken by the new schema of {new}" if new else "is broken"
        problem = broken(recipe, inferred, verdict)
        for item in flow.inputs(recipe):
            if item.id in built and facts.logic(flow, flow.parents[item.id]).runtime_schema:
                advice = f"Building {item.name} may change its columns: build it alone first."
                return [problem.but(message=f"{problem.message} {advice}")]
        return [problem]
    return [
        Problem(
            kind="schema",
            node=item.id,
            message=f"Recipe {recipe.name} no longer matches the schema of {item.name}: "
            f"it {found}.",
        )
        for item, found in mismatches(flow, facts, recipe)
        if item.id in outputs
    ]


def unreadable(flow: Flow, facts: Facts, items: Iterable[Item]) -> list[Problem]:
    return [
        Problem(kind="missing", node=item.id, message=f"{item.name} cannot be read. {problem}")
        for item in items
        if item.source and (problem := facts.listing(flow, item).problem)
    ]


def lacking(
    flow: Flow, facts: Facts, item: Item, steps: Sequence[Step], built: Rebuilt
) -> set[str]:
    """What these steps of one recipe read of an input, and would not find."""
    read = {each for step in steps for each in step.reads[item.id]}
    if item.virtual:  # Its own recipe answers for the others.
        return {*filter(ids.is_vague, read)}
    read.difference_update(built.get(item.id, ()))
    if item.source:
        return read - facts.listing(flow, item).stamps.keys()
    return read - facts.stored(item).keys() if item.columns or item.kind != "dataset" else read


def absent(
    flow: Flow,
    facts: Facts,
    item: Item,
    partitions: Collection[str],
    request: BuildRequest,
    reached: bool,
) -> Problem:
    """`reached` tells whether the build would have made them, had that been possible."""
    subject = f"{item.name} is not built"
    if item.dimensions:
        noun = "partition" if len(partitions) == 1 else "partitions"
        subject = f"{item.name} lacks the {noun} {listed(partitions, item.dimensions)}"
    if item.source or item.virtual or (item.dimensions and reached):
        advice = "Add the data, or let it treat missing partitions as empty."
        there = compact(facts.listing(flow, item).stamps, item.dimensions) if item.source else []
        if item.dimensions and 0 < len(there) <= 6:
            advice = f"It has {', '.join(there)}. {advice}"
    elif item.id not in flow.parents and item.kind == "folder":
        subject = subject if item.dimensions else f"{item.name} has no files yet"
        advice = "Upload files to it first."
    elif item.id not in flow.parents:
        advice = "No recipe builds it: add one, or read another input."
    elif item.rebuild == "protected":
        advice = "It is write-protected: change its rebuild behaviour to build it."
    elif item.rebuild == "explicit":
        subject += ", and is built only on explicit request"
        advice = "Build it first."
        if not request.all and request.mode in ("only", "upstream", "upstream-all"):
            message = f"{subject}. Add it to the targets."
            return Problem(kind="missing_explicit", node=item.id, message=message)
    else:
        advice = "This build would not reach it: build it first, or build with all it depends on."
    message = f"{subject}. {advice}"
    return Problem(kind="gap" if item.dimensions else "missing", node=item.id, message=message)
