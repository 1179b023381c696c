"""Trying a recipe out, without changing the Flow."""

from contextlib import closing

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.models import User
from flowstudio.core.errors import (
    Broken,
    DataError,
    Forbidden,
    Refused,
    Unknown,
    UserError,
)
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE, ids
from flowstudio.core.partitions.specs import compact
from flowstudio.core.planning.awaiting import awaited, why_unknown
from flowstudio.core.planning.reach import Reach
from flowstudio.core.schema import Column
from flowstudio.core.values import Value
from flowstudio.engines.inference import compile_recipe, context_in
from flowstudio.engines.learning.reports import TrainingOutline
from flowstudio.engines.notes import Finding
from flowstudio.engines.spark.fitness import why_unfit
from flowstudio.framework.api import Error, answer, body, route
from flowstudio.projects.api.previews import SchemaUpdate, schema_update
from flowstudio.projects.api.recipe_drafts import RecipeDraft, target_to_try, with_draft
from flowstudio.projects.dependency_calls import LiveCalls
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.partitionings import FoundPartition, Trial
from flowstudio.projects.previews import commonest_values, first_rows
from flowstudio.projects.python_permission import check_draft
from flowstudio.projects.reading import flow_to_read
from flowstudio.projects.trained.previewing import first_predictions, training_outline
from flowstudio.recipes import settings_of
from flowstudio.recipes.base import Reference
from flowstudio.recipes.export import ExportSettings
from flowstudio.recipes.score import ModelUse
from flowstudio.recipes.train import TrainSettings

_MOST_LISTED = 1000


class ValueCount(Value):
    value: str | None
    rows: int


class PartitionsRead(Value):
    item: str
    count: int
    partitions: list[str]
    """As specs, with ranges."""
    missing: list[str]
    """Those that neither exist nor can be built, as specs."""
    empty: list[str]
    """Those that are missing and count as empty, as specs. They are not among `partitions`."""


class RecipePreview(Value):
    problem: Error | None = None
    """`refused` cannot be saved. `broken` can, but cannot run. `data_error` is about the rows."""
    columns: tuple[Column, ...] = ()
    updates: list[SchemaUpdate] = []
    runtime_schema: bool = False
    """Whether each run sets the outputs' schemas, so that there are no `updates`."""
    partition: str | None = None
    """The target that was tried."""
    partitions: list[str] = []
    """Targets that exist, or of whose inputs something does: the last 1,000."""
    reads: list[PartitionsRead] = []
    """What that target reads of each partitioned input."""
    split: list[FoundPartition] | None = None
    """The first 1,000 partitions that a redispatch would give, if its input is at hand."""
    split_total: int | None = None
    rows: list[list[str | None]] = []
    sampled: bool = False
    """Whether only the beginning of the first input was read."""
    warnings: list[str] = []
    findings: list[Finding] = []
    """What settings have to say about the rows that were read, such as a join's match rate."""
    references: tuple[Reference, ...] = ()
    """The inputs' columns that the settings name."""
    values: list[ValueCount] = []
    """For `values_of`: the 1,000 commonest, sorted by value."""
    values_total: int | None = None
    files: list[str] = []
    """For an export, in place of rows: the paths that it writes."""
    training: TrainingOutline | None = None
    """For a train recipe, in place of rows: what it would learn from."""


def _reads(reach: Reach, recipe: Recipe, target: str) -> list[PartitionsRead]:
    reads, found = reach.reads(recipe, [target])[target], []
    asked = reach.asked(recipe, [target])[target]
    for item in reach.flow.inputs(recipe):
        if item.dimensions:
            read = set(reads[item.id])
            missing = read - reach.obtainable(item, read)
            empty = set(asked[item.id]) - read if item.missing_as_empty else set()
            named = {each for each in read if not ids.is_vague(each)}
            found.append(
                PartitionsRead(
                    item=item.id,
                    count=len(named),
                    empty=compact(empty, item.dimensions)[:_MOST_LISTED],
                    partitions=compact(named, item.dimensions)[:_MOST_LISTED],
                    missing=compact(missing, item.dimensions)[:_MOST_LISTED],
                )
            )
    return found


def _split(project: Project, flow: Flow, output: Item) -> list[FoundPartition] | None:
    try:
        found = Trial(project, flow, output).partitions()
    except DataError as error:
        raise DataError(error.message, field="partitioning") from None
    return found[0] if found else None


def _has_runtime_schema(recipe: Recipe) -> bool:
    return settings_of(recipe).has_runtime_schema()


def _preview(project: Project, user: User, draft: RecipeDraft, calls: LiveCalls) -> RecipePreview:
    preview = RecipePreview()
    try:
        flow, recipe = with_draft(stored := flow_to_read(project), draft)
        check_draft(user, project.key, stored, flow)
        preview = preview.but(runtime_schema=_has_runtime_schema(recipe))
        outputs = compile_recipe(project.sandbox, flow, recipe)
        if outputs and not isinstance(outputs, Broken):
            shown = outputs[draft.shown]
            preview = preview.but(columns=shown.schema, references=shown.references)
            if not preview.runtime_schema:
                updates = map(
                    schema_update, flow.outputs(recipe), (each.schema for each in outputs)
                )
                preview = preview.but(updates=[*filter(None, updates)])
        facts = StoredFacts(project, calls=calls)
        reach = Reach(flow, facts, lambda item: True)
        output, target = flow.outputs(recipe)[0], WHOLE
        try:
            if output.dimensions and not reach.is_redispatched(output):
                possible = sorted(reach.possible(output))
                # Those with gaps in their inputs are just what the tester is for.
                offered = sorted({*possible, *reach.incomplete.get(output.id, ())})
                preview = preview.but(partitions=offered[-_MOST_LISTED:])
                target = target_to_try(reach, output, draft.partition, possible or offered)
            preview = preview.but(partition=target or None, reads=_reads(reach, recipe, target))
        except (DataError, Refused) as error:
            if not isinstance(outputs, Broken) and recipe.id not in reach.broken:
                raise DataError(error.message, field="partition") from None
        unchecked = isinstance(outputs, Unknown) and recipe.id not in reach.broken
        if unchecked and (why := why_unknown(flow, recipe, awaited(flow, _has_runtime_schema))):
            if draft.rows:
                raise DataError(f"{why} Run it to choose columns here and to see a preview.")
            return preview
        if broken := reach.broken.get(recipe.id) or (isinstance(outputs, Broken) and outputs):
            return preview.but(problem=Error.of(broken))
        if draft.values_of is None and (unfit := why_unfit(project.sandbox, flow, recipe)):
            raise Refused(unfit.message, field=unfit.field)
        if not outputs:  # Python code runs only when someone asks for it.
            return preview
        if isinstance(settings := settings_of(recipe), ExportSettings):
            context = context_in(project.sandbox, flow, recipe, target)
            return preview.but(files=[*settings.files(context)])
        if isinstance(settings, TrainSettings | ModelUse) and not draft.rows:
            return preview
        if isinstance(settings, TrainSettings):
            outline, warnings = training_outline(facts, reach, recipe, target)
            return preview.but(training=outline, warnings=warnings)
        if isinstance(settings, ModelUse):
            rows, sampled, warnings = first_predictions(facts, reach, recipe, target, draft.shown)
            return preview.but(rows=rows, sampled=sampled, warnings=warnings)
        if draft.values_of is not None:
            counts, total = commonest_values(
                facts, reach, recipe, target, draft.values_of, _MOST_LISTED
            )
            values = [ValueCount(value=value, rows=rows) for value, rows in counts]
            return preview.but(values=values, values_total=total)
        if not draft.rows:
            return preview
        if reach.is_redispatched(output) and (split := _split(project, flow, output)) is not None:
            preview = preview.but(split=split[:_MOST_LISTED], split_total=len(split))
        sample = first_rows(facts, reach, recipe, target, draft.shown)
        return preview.but(**vars(sample))
    except Forbidden:
        raise
    except UserError as error:
        return preview.but(problem=Error.of(error))


class RecipePreviewView(APIView):
    @route("preview_recipe", needs="viewer", takes=RecipeDraft, gives=RecipePreview)
    def post(self, request: Request, key: str) -> Response:
        """A draft's schema, how that differs from its outputs', what it reads, and some rows."""
        with closing(LiveCalls()) as calls:
            draft = body(request, RecipeDraft)
            return answer(_preview(find_project(key), user_of(request), draft, calls))
