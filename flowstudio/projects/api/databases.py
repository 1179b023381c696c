"""Choosing and trying out a source in a database, and reading it anew."""

from collections.abc import Iterator
from contextlib import contextmanager

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.administration.connections import address_in, connection_named
from flowstudio.core.errors import DataError, Forbidden, Interrupted, Refused
from flowstudio.core.nodes import Item, ProjectSettings
from flowstudio.core.partitions import WHOLE
from flowstudio.core.partitions.dimensions import Partitioning
from flowstudio.core.sources import SqlSource
from flowstudio.core.validation import check_source_variables
from flowstudio.core.values import Value
from flowstudio.engines.control import Control, time_limit
from flowstudio.framework.api import answer, body, route
from flowstudio.projects.access import edits
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.origins import Occasion, origin_of
from flowstudio.projects.origins.database import DatabaseOrigin
from flowstudio.projects.reserving import reserved_for
from flowstudio.storage.databases.connecting import canceller, connected
from flowstudio.storage.databases.reading.browsing import DatabaseTable, tables_in

SECONDS = 120


@contextmanager
def _in_time() -> Iterator[Control]:
    try:
        with time_limit(SECONDS) as control:
            yield control
    except Interrupted:
        raise DataError(f"The database did not answer in {SECONDS} seconds.") from None


@contextmanager
def trying(project: Project, item: Item, settings: ProjectSettings) -> Iterator[DatabaseOrigin]:
    """A source that is not saved."""
    check_source_variables(item.but(name="this source"), settings)
    with _in_time() as control:
        yield DatabaseOrigin(project, item, settings, Occasion(control=control))


class DatabaseTables(Value):
    tables: list[DatabaseTable]


class TablesView(APIView):
    @route("list_tables", needs="account", gives=DatabaseTables)
    def get(self, request: Request, name: str) -> Response:
        """A connection's tables and views, for editors of a project that may use it."""
        row, user = connection_named(name), user_of(request)
        keys = None if user.is_superuser else reserved_for(row)
        if keys is not None and not any(edits(user, key) for key in keys):
            raise Forbidden(
                f"No project that you edit may use {row.name}. An administrator can allow it."
            )
        with (
            _in_time() as control,
            connected(address_in(row)) as connection,
            control.interrupting(canceller(connection)),
        ):
            return answer(DatabaseTables(tables=tables_in(connection)))


class ProbeDraft(Value):
    source: SqlSource
    partitioning: Partitioning | None = None
    item: str | None = None
    """A dataset under whose declared schema to find the partitions."""


class ProbePreview(Value):
    partition: str | None
    """The last one, for which it ran."""
    rows: list[list[str | None]]


class ProbePreviewView(APIView):
    @route("preview_probe", needs="editor", takes=ProbeDraft, gives=ProbePreview)
    def post(self, request: Request, key: str) -> Response:
        """What a source's probe gives now."""
        project, draft = find_project(key), body(request, ProbeDraft)
        if not draft.source.probe:
            raise Refused("The source has no probe.", field="source.probe")
        flow = load(project).flow
        item = Item(kind="dataset", id="draft", name="draft").but(
            source=draft.source,
            partitioning=draft.partitioning,
            columns=flow.find_dataset(draft.item).columns if draft.item else None,
        )
        with trying(project, item, flow.settings) as origin:
            control, last = origin.occasion.control, WHOLE
            if item.dimensions and not (last := max(origin.typed.counts(control), default="")):
                raise DataError("It has no rows, and so no partition to probe.")
            rows = origin.inquiry.probed(control, [last])[last]
        return answer(ProbePreview(partition=last or None, rows=rows))


class RefreshView(APIView):
    @route("refresh_source", needs="editor")
    def post(self, request: Request, key: str, item: str) -> Response:
        """Let the next look at a source read its database anew. This outdates nothing."""
        flow = load(project := find_project(key)).flow
        if not (found := flow.find_dataset(item)).source:
            raise Refused(f"{found.name} is no source. Build it instead.", node=found.id)
        origin_of(project, found, flow.settings).refresh()
        return answer()
