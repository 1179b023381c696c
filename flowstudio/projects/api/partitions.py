"""An item's partitions: listing them, clearing them, and trying a partitioning out."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import Broken, DataError, Refused
from flowstudio.core.names import new_id
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.sources import Source
from flowstudio.core.validation import check_source_variables
from flowstudio.core.values import Value, refusing_invalid
from flowstudio.framework.api import Error, answer, body, route
from flowstudio.projects import memos, versions
from flowstudio.projects.api.previews import SchemaUpdate, schema_update
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.origins import Occasion
from flowstudio.projects.partitionings import FoundPartition, Suggestion, Trial, can_redispatch
from flowstudio.projects.reading import flow_to_read, named_partitions
from flowstudio.projects.states import PartitionStatus, partition_statuses

_MOST_LISTED = 1000


class Partitions(Value):
    dimensions: tuple[Dimension, ...]
    partitions: list[PartitionStatus]
    """Those that exist, and those that can be built from what exists, in order."""
    unmatched: list[str]
    """A source's files that its pattern does not match: the first 1,000."""
    problem: str | None
    """Why a source cannot be read."""
    last_spec: str | None
    """The partitions that were last asked of it."""


class PartitionsView(APIView):
    @route("list_partitions", needs="viewer", gives=Partitions)
    def get(self, request: Request, key: str, item: str) -> Response:
        """An item's partitions, each with its state."""
        project = find_project(key)
        flow, facts = flow_to_read(project), StoredFacts(project, occasion=Occasion("hurried"))
        found = flow.find_item(item)
        listing = facts.listing(flow, found) if found.source else None
        return answer(
            Partitions(
                dimensions=found.dimensions,
                partitions=partition_statuses(facts, flow, found),
                unmatched=[*listing.unmatched[:_MOST_LISTED]] if listing else [],
                problem=listing.problem if listing else None,
                last_spec=memos.last_specs(project, [found.id]).get(found.id),
            )
        )


class Clearing(Value):
    partitions: str | None = None
    """A spec. Without one, and without `orphans`, all of the item is cleared."""
    orphans: bool = False
    """Whether to clear just the orphaned partitions."""


class ClearView(APIView):
    @route("clear_data", needs="editor", takes=Clearing)
    def post(self, request: Request, key: str, item: str) -> Response:
        """Make an item, or some of its partitions, count as never built."""
        project, wanted = find_project(key), body(request, Clearing)
        flow, facts = flow_to_read(project), StoredFacts(project)
        versions.check_clearable(found := flow.find_item(item))
        chosen = None
        if wanted.partitions is not None:
            chosen = set(named_partitions(facts, flow, found, wanted.partitions))
        if wanted.orphans:
            listed = partition_statuses(facts, flow, found)
            orphans = {each.id for each in listed if each.id and each.state == "orphaned"}
            chosen = orphans if chosen is None else orphans & chosen
        versions.clear(project, found, chosen)
        return answer()


class PartitioningDraft(Value):
    item: str | None = None
    """Null for a source that is yet to be added, of which only a pattern is tried."""
    partitioning: Partitioning | None = None
    source: Source | None = None
    """In place of the item's own, with the pattern to try."""
    redispatch: bool | None = None
    """In place of that setting of the item's recipe, where it has one."""
    suggest: bool = False


class PartitioningPreview(Value):
    problem: Error | None = None
    """`refused` cannot be saved. Any other can, but gives no partitions."""
    partitions: list[FoundPartition] | None = None
    """The first 1,000. Null where only a build can tell."""
    total: int | None = None
    unmatched: list[str] = []
    """The first 1,000."""
    update: SchemaUpdate | None = None
    """The columns that a pattern adds to the schema, and those that it no longer fills."""
    suggestions: list[Suggestion] = []


def _trial(project: Project, draft: PartitioningDraft) -> Trial:
    flow = flow_to_read(project)
    if draft.item is not None:
        item = flow.find_item(draft.item)
    elif draft.source:
        item = Item(kind="dataset", id=new_id(), name="draft").but(source=draft.source)
    else:
        raise Refused("Name an item, or give a source.", field="item")
    if draft.redispatch is not None and (parent := flow.parents.get(item.id)):
        if not can_redispatch(parent):
            raise Refused(f"A {parent.type} recipe cannot redispatch.", field="redispatch")
        settings = parent.settings | {"redispatch": draft.redispatch}
        flow = flow.with_nodes([parent.but(settings=settings)])
    source = item.source and (draft.source or item.source)
    return Trial(project, flow, item.but(partitioning=draft.partitioning, source=source))


def _check_pattern(item: Item) -> None:
    try:
        with refusing_invalid():
            Item.model_validate(item.plain())
    except Refused as error:
        field = "source.marker" if error.message.startswith("the marker") else "source.pattern"
        raise Refused(error.message[0].upper() + error.message[1:], field=field) from None


class PartitioningPreviewView(APIView):
    @route(
        "preview_partitioning", needs="editor", takes=PartitioningDraft, gives=PartitioningPreview
    )
    def post(self, request: Request, key: str) -> Response:
        """The partitions that a dataset would have, and partitionings that fit its data."""
        draft = body(request, PartitioningDraft)
        trial = _trial(find_project(key), draft)
        preview = PartitioningPreview(suggestions=trial.suggestions() if draft.suggest else [])
        try:
            _check_pattern(trial.item)
            check_source_variables(trial.item, trial.flow.settings)
            if trial.columns:
                preview = preview.but(update=schema_update(trial.item, trial.columns))
            if found := trial.partitions():
                partitions, unmatched = found
                preview = preview.but(
                    partitions=partitions[:_MOST_LISTED],
                    total=len(partitions),
                    unmatched=[*unmatched[:_MOST_LISTED]],
                )
        except (Refused, Broken, DataError) as error:
            preview = preview.but(problem=Error.of(error))
        return answer(preview)
