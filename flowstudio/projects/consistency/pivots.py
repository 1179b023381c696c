"""The values that a pivot keeps, against those in its input."""

from collections import defaultdict
from collections.abc import Mapping

from flowstudio.core.errors import UserError
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.on_the_spot import computable
from flowstudio.core.planning.reach import Reach
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.inference import notes_of
from flowstudio.engines.notes import findings
from flowstudio.engines.queries import define_tables
from flowstudio.projects.consistency.keeping import Kept, Verdict
from flowstudio.projects.consistency.recipes import grounds_of
from flowstudio.projects.consistency.reports import CheckFinding, finding
from flowstudio.projects.data_checks.examining import marks_of
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.reading import read_dataset
from flowstudio.recipes import settings_of
from flowstudio.recipes.pivot import PivotSettings
from flowstudio.recipes.prepare import PrepareSettings
from flowstudio.recipes.prepare.reshaping import PivotStep


def value_lists(recipe: Recipe) -> list[str]:
    """The paths of its settings that list a pivot's values."""
    settings = settings_of(recipe)
    if isinstance(settings, PivotSettings):
        return [] if settings.recompute else ["settings.values"]
    steps = enumerate(settings.steps if isinstance(settings, PrepareSettings) else ())
    return [
        f"settings.steps.{n}.values" for n, s in steps if isinstance(s, PivotStep) and s.enabled
    ]


def check_values(
    facts: StoredFacts, reach: Reach, recipe: Recipe, kept: Kept
) -> tuple[CheckFinding, ...]:
    """For a recipe that fits. Its input is read as it is stored, and nothing is built."""
    flow = reach.flow
    [item] = flow.inputs(recipe)
    try:
        reads = _reads(reach, recipe, item)
        if item.source:
            data: object = facts.origin(flow, item).identities()
        elif item.virtual:
            data = marks_of(facts, flow, item)
        else:
            data = {key: each.version for key, each in facts.current(item).items()}
        identities = [each.identity for each in item.columns or ()]
        grounds = [grounds_of(flow, recipe), flow.settings.timezone, identities, data, reads]
        return kept.verdict(
            recipe.id, grounds, lambda: _judge(facts, reach, recipe, reads), slow=True
        ).findings
    except UserError as error:
        message = f"Its values could not be read from {item.name}. {error.message}"
        return (finding(recipe, "unchecked", message, "open").but(field=error.field),)


def _reads(reach: Reach, recipe: Recipe, item: Item) -> dict[str, list[str]]:
    """By target: the existing partitions that it reads. Targets with one query count as one."""
    output = reach.flow.outputs(recipe)[0]
    by_target = output.dimensions and not reach.is_redispatched(output)
    targets = sorted(reach.possible(output)) if by_target else [WHOLE]
    reads, found = reach.reads(recipe, targets), defaultdict[str, set[str]](set)
    for target in targets:
        found[target if reach.logic(recipe).dimensions else WHOLE].update(reads[target][item.id])
    existing = computable(reach, item)
    return {key: sorted(there) for key, each in found.items() if (there := each & existing)}


def _judge(
    facts: StoredFacts, reach: Reach, recipe: Recipe, reads: Mapping[str, list[str]]
) -> Verdict:
    flow, sandbox, fields = reach.flow, facts.project.sandbox, value_lists(recipe)
    [given] = recipe.inputs
    for target, partitions in reads.items():
        reading = read_dataset(facts, flow, flow.items[given.item], partitions)
        notes = [each for each in notes_of(sandbox, flow, recipe, target) if each.field in fields]
        with (
            open_cursor(sandbox, flow.settings.timezone) as cursor,
            facts.control.watching(cursor),
        ):
            define_tables(cursor, {given.alias: reading.query})
            if said := [*findings(cursor, notes)]:
                message = " ".join(each.message for each in said)
                found = finding(recipe, "recipe_schema", message, "propagate")
                return Verdict(findings=(found.but(field=said[0].field),))
    return Verdict()
