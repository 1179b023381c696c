"""What a propagation must build or read before a recipe's schema is certain."""

from collections.abc import Iterable
from functools import partial

from flowstudio.core.errors import Broken, DataError, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.planning.folding import behind
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.propagation.builds import reads_of, request_for, request_for_inputs
from flowstudio.core.propagation.choices import Mark, stamp_of
from flowstudio.core.propagation.walk import Need, Walk, held_back
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.inference import context_in
from flowstudio.engines.notes import ask
from flowstudio.engines.queries import define_tables
from flowstudio.jobs.models import SUCCEEDED, Job, JobState, Propagation, State
from flowstudio.jobs.propagating.state import save, store
from flowstudio.jobs.snapshots import flow_of
from flowstudio.jobs.starting import plan_on, refusal
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import Loaded, load
from flowstudio.projects.reading import read_dataset
from flowstudio.recipes import settings_of


def request_of(row: Propagation, walk: Walk, need: Need) -> BuildRequest | Mark:
    """What to build, or the outcome if that takes no job. Raises `Refused`."""
    flow, spec = walk.stored, walk.choices.options.partitions
    facts = StoredFacts(row.project, now=row.as_of)
    recipe = flow.recipes[need.recipe]
    request: BuildRequest | None
    if need.refresh:
        for item in behind(flow, flow.inputs(recipe)):
            if item.rebuild != "normal" and item.id in flow.parents:
                return Mark(stamp=need.stamp, what="refused", message=f"{held_back(item)}.")
        request = request_for_inputs(flow, facts, recipe, spec)
    else:
        request = request_for(flow, facts, need.targets, spec)
    if request:
        plan = plan_on(row.project, flow, request, facts.now)
        if plan.problems:
            raise refusal(plan.problems)
        if plan.steps:
            return request
    return Mark(stamp=need.stamp, what="built")


def outcomes_of(job: Job, needs: Iterable[Need]) -> dict[str, Mark]:
    """By recipe, for a job that has ended. One that failed on the way is marked too."""
    flow, marks = flow_of(job), {}
    spoiled: dict[str, str] = {}
    for each in job.activities.exclude(state__in=SUCCEEDED).order_by("-position"):
        message = f"{each.partition}: {each.message}" if each.partition else each.message
        spoiled |= dict.fromkeys(each.outputs, message)
        if each.state == State.FAILED:
            stamp = stamp_of(flow, flow.recipes[each.recipe])
            marks[each.recipe] = Mark(stamp=stamp, what="failed", message=message, job=job.pk)
    unplanned = job.state == JobState.FAILED and not marks
    live = load(job.project).flow
    for need in needs:
        targets = [live.items[key] for key in need.targets if key in live.items]
        stored = (*need.targets, *(each.id for each in behind(live, targets)))
        mark = Mark(stamp=need.stamp, what="built")
        if unplanned or not spoiled.keys().isdisjoint(stored):
            own = marks.get(need.recipe)
            message = own.message if own else f"What it needs could not be built. {job.message}"
            mark = mark.but(what="failed", message=message, job=job.pk)
        marks[need.recipe] = mark
    return marks


def refresh_values(row: Propagation, walk: Walk, need: Need) -> None:
    """For a recipe whose inputs are built."""
    flow, choices = walk.stored, walk.choices
    recipe = flow.recipes[need.recipe]

    def record(mark: Mark) -> None:
        save(row, choices=choices.but(outcomes=choices.outcomes | {recipe.id: mark}))

    try:
        new = _with_new_values(row, flow, recipe, choices.options.partitions)
    except (Broken, DataError, Refused) as error:
        record(Mark(stamp=need.stamp, what="failed", message=error.message))
        return

    def edit(current: Loaded) -> Flow:
        now = current.flow.recipes.get(recipe.id)
        if now is None or now.settings != recipe.settings:  # Then the mark has lapsed too.
            return current.flow
        return current.flow.with_nodes([now.but(settings=new.settings)])

    store(row, edit, lambda _: record(Mark(stamp=stamp_of(flow, new), what="refreshed")))


def _with_new_values(row: Propagation, flow: Flow, recipe: Recipe, spec: str | None) -> Recipe:
    project, settings = row.project, settings_of(recipe)
    facts = StoredFacts(project, now=row.as_of)
    with open_cursor(project.sandbox, flow.settings.timezone) as cursor:
        for target, reads in reads_of(flow, facts, recipe, spec).items():
            tables = {
                each.alias: read_dataset(facts, flow, flow.items[each.item], reads[each.item]).query
                for each in recipe.inputs
            }
            define_tables(cursor, tables)
            context = context_in(project.sandbox, flow, recipe, target)
            settings = settings.with_new_values(context, partial(ask, cursor))
    return recipe if settings == settings_of(recipe) else recipe.but(settings=settings.plain())
