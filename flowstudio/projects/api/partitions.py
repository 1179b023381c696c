"""An item's partitions: listing them, clearing them, and trying a partitioning out."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import Broken, DataError, Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.sources import Source
from flowstudio.core.values import Value, refusing_invalid
from flowstudio.framework.api import Error, answer, body, route
from flowstudio.projects import memos, versions
from flowstudio.projects.api.previews import SchemaUpdate, schema_update
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import find_project
from flowstudio.projects.partitionings import FoundPartition, Suggestion, Trial
from flowstudio.projects.reading import flow_to_read, named_partitions
from flowstudio.projects.sources import with_pattern_columns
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
    @route("list_partitions", gives=Partitions)
    def get(self, request: Request, key: str, item: str) -> Response:
        """An item's partitions, each with its state."""
        project = find_project(key)
        flow, facts = flow_to_read(project), StoredFacts(project)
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
    @route("clear_data", takes=Clearing)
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
    item: str
    partitioning: Partitioning | None = None
    source: Source | None = None
    """In place of the item's own, with the pattern to try."""
    suggest: bool = False


class PartitioningPreview(Value):
    problem: Error | None = None
    """`refused` cannot be saved. Any other can, but gives no partitions."""
    partitions: list[FoundPartition] | None = None
    """The first 1,000. Null where only a build can tell."""
    total: int | None = None
    unmatched: list[str] = []
    update: SchemaUpdate | None = None
    """The columns that a pattern adds to the schema."""
    suggestions: list[Suggestion] = []


class PartitioningPreviewView(APIView):
    @route("preview_partitioning", takes=PartitioningDraft, gives=PartitioningPreview)
    def post(self, request: Request, key: str) -> Response:
        """The partitions that a dataset would have, and partitionings that fit its data."""
        project, draft = find_project(key), body(request, PartitioningDraft)
        flow = flow_to_read(project)
        item = flow.find_item(draft.item)
        item = item.but(
            partitioning=draft.partitioning, source=item.source and (draft.source or item.source)
        )
        trial = Trial(project, flow, item)
        preview = PartitioningPreview(suggestions=trial.suggestions() if draft.suggest else [])
        try:
            with refusing_invalid():
                Item.model_validate(item.plain())
            if found := trial.partitions():
                partitions, unmatched = found
                preview = preview.but(
                    partitions=partitions[:_MOST_LISTED],
                    total=len(partitions),
                    unmatched=[*unmatched[:_MOST_LISTED]],
                )
        except (Refused, Broken, DataError) as error:
            return answer(preview.but(problem=Error.of(error)))
        update = item.columns and schema_update(item, with_pattern_columns(item, item.columns))
        return answer(preview.but(update=update or None))
