from datetime import datetime
from typing import Annotated

from django.db.models import Window
from django.db.models.functions import Lag
from django.http import StreamingHttpResponse
from django.utils.http import http_date
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.schema import Column, Difference, evolution
from flowstudio.core.values import Value
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.queries import text_rows
from flowstudio.framework.api import Paging, answer, parameters, route
from flowstudio.framework.downloads import FileView, download, while_wanted
from flowstudio.projects.exploring import Choosing, read_chosen
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.reading import (
    Reading,
    exported,
    flow_to_read,
)
from flowstudio.projects.restoring import VersionChange, change_between
from flowstudio.projects.sorting import sorted_by
from flowstudio.projects.states import VersionInfo
from flowstudio.projects.versions import schema_of, with_numbers
from flowstudio.storage.writers import Format


class RowsQuery(Paging, Choosing):
    limit: Annotated[int, Field(ge=0, le=1000)] = 100
    sort: str | None = None
    """A column. Ties keep the dataset's order."""
    descending: bool = False


class Rows(Value):
    columns: tuple[Column, ...]
    rows: list[list[str | None]]
    """Cells as text, so that every number is exact. For typed values, export as JSON."""
    total: int
    version: int
    """Of several partitions: the newest among theirs."""
    warnings: tuple[str, ...]
    read_at: datetime | None = None
    """For a source in a database: when the copy of these rows was read."""


class ExportQuery(Choosing):
    format: Format = "csv"


class VersionsQuery(Paging):
    partition: str | None = None
    """One partition's id. By default the versions of all."""


class ListedVersion(VersionInfo):
    number: int
    """Within its partition, from 1."""
    current: bool
    change: VersionChange | None
    """From the version that was written before it in its partition, unless that was removed."""
    misfit: Difference | None
    """From its stored schema to the declared one, under which it would be read if restored."""


class Versions(Value):
    versions: list[ListedVersion]
    total: int


def _open(project: Project, reference: str, wanted: Choosing) -> tuple[Flow, Item, Reading]:
    flow = flow_to_read(project)
    item = flow.find_dataset(reference)
    return flow, item, read_chosen(project, flow, item, wanted)


class RowsView(APIView):
    @route("get_rows", needs="viewer", query=RowsQuery, gives=Rows)
    def get(self, request: Request, key: str, item: str) -> Response:
        """A page of a dataset's rows. `item` is its name or id."""
        project, wanted = find_project(key), parameters(request, RowsQuery)
        flow, _, reading = _open(project, item, wanted)
        with open_cursor(project.sandbox, flow.settings.timezone) as cursor:
            query = sorted_by(reading.query, reading.schema, wanted.sort, wanted.descending)
            rows = text_rows(cursor, query, wanted.limit, wanted.offset)
        return answer(
            Rows(
                columns=reading.schema,
                rows=rows,
                total=reading.rows,
                version=reading.version,
                warnings=reading.warnings,
                read_at=reading.read_at,
            )
        )


class ExportView(FileView):
    @route(
        "export_rows",
        needs="viewer",
        query=ExportQuery,
        gives=bytes,
        status=(200, "application/octet-stream"),
    )
    def get(self, request: Request, key: str, item: str) -> StreamingHttpResponse:
        """A whole dataset, as a file."""
        wanted = parameters(request, ExportQuery)
        flow, dataset, reading = _open(find_project(key), item, wanted)
        with (
            while_wanted(request) as control,
            exported(flow, dataset, reading, wanted.format, control) as path,
        ):
            # The open file outlives its folder.
            file = download(path.open("rb"), f"{dataset.name}.{wanted.format}", path.stat().st_size)
        if reading.read_at:
            file["Last-Modified"] = http_date(reading.read_at.timestamp())
            file["Cache-Control"] = "no-store"  # Else a browser takes that date as leave to cache.
        return file


class VersionsView(APIView):
    @route("list_versions", needs="viewer", query=VersionsQuery, gives=Versions)
    def get(self, request: Request, key: str, item: str) -> Response:
        """The versions that jobs built of an item, newest first."""
        project, wanted = find_project(key), parameters(request, VersionsQuery)
        found = load(project).flow.find_item(item)
        built = project.versions.filter(item=found.id, imported_from="")
        if wanted.partition is not None:
            built = built.filter(partition=wanted.partition)
        numbered = with_numbers(built).annotate(
            before=Window(Lag("id"), partition_by="partition", order_by="id"),
        )
        page = [*numbered.order_by("-id").values_list("id", "number", "before")[wanted.span]]
        loaded = built.select_related("author").in_bulk(
            {each for own, _, before in page for each in (own, before) if each}
        )
        pointers = project.partitions.filter(item=found.id, layout=layout_of(found.dimensions))
        current = set() if found.virtual else {*pointers.values_list("version", flat=True)}
        versions = [
            ListedVersion(
                **dict(VersionInfo.of(loaded[own])),
                number=number,
                current=own in current,
                change=change_between(loaded[before], loaded[own])
                if before in loaded and not loaded[own].removed_before
                else None,
                misfit=evolution(schema_of(loaded[own]), found.columns) if found.columns else None,
            )
            for own, number, before in page
            if own in loaded
        ]
        return answer(Versions(versions=versions, total=built.count()))
