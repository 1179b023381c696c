"""Warnings about data that a plan leaves out, though it can run."""

from collections.abc import Collection, Iterator, Sequence

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.plan import Step


def unmatched(item: Item, files: Sequence[str]) -> Iterator[str]:
    if files:
        names = ", ".join(files[:3]) + (f" and {len(files) - 3:,} more" if files[3:] else "")
        yield f"The pattern of {item.name} does not match {names}, which builds do not read."


def incomplete(item: Item, partitions: Collection[str]) -> Iterator[str]:
    if partitions:
        yield (
            f"Not among the available partitions of {item.name}, for gaps in the inputs: "
            f"{listed(partitions, item.dimensions)}."
        )


def starved(flow: Flow, recipe: Recipe, steps: Sequence[Step]) -> Iterator[str]:
    """A range that ends before it starts names nothing, and so leaves no gap to refuse."""
    dimensions = flow.outputs(recipe)[0].dimensions
    for item in flow.inputs(recipe):
        targets = [step.partition for step in steps if not step.reads[item.id]]
        if targets and not item.missing_as_empty:
            which = f" for {listed(targets, dimensions)}" if dimensions else ""
            yield (
                f"The dependencies of {recipe.name} give no partition of {item.name}{which}, "
                "so it reads no rows there."
            )
