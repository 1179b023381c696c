from typing import Annotated

from django.http import StreamingHttpResponse
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.quoting import quote_name
from flowstudio.core.schema import Column
from flowstudio.core.values import Value
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.queries import text_rows
from flowstudio.framework.api import Number, Paging, answer, parameters, route
from flowstudio.framework.downloads import FileView, download
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.reading import (
    Reading,
    exported,
    flow_to_read,
    read_named,
    read_version,
)
from flowstudio.projects.states import VersionInfo
from flowstudio.storage.writers import Format


class Choosing(Value):
    partitions: str | None = None
    """A spec. By default all partitions that exist."""
    version: Number | None = None
    """An earlier version, as it was stored. By default the current one."""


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


class ExportQuery(Choosing):
    format: Format = "csv"


class VersionsQuery(Paging):
    partition: str | None = None
    """One partition's id. By default the versions of all."""


class Versions(Value):
    versions: list[VersionInfo]
    total: int


def _open(project: Project, reference: str, wanted: Choosing) -> tuple[Flow, Item, Reading]:
    flow = flow_to_read(project)
    item = flow.find_dataset(reference)
    if wanted.version is None:
        return flow, item, read_named(project, flow, item, wanted.partitions)
    if wanted.partitions is not None:
        raise Refused("A version is of one partition. Name one or the other.", field="partitions")
    return flow, item, read_version(project, item, wanted.version)


def _sorted(reading: Reading, wanted: RowsQuery) -> str:
    if wanted.sort is None:
        return reading.query
    if wanted.sort not in (column.name for column in reading.schema):
        raise Refused(f'There is no column "{wanted.sort}" to sort by.', field="sort")
    direction = "DESC" if wanted.descending else "ASC"
    order = f"{quote_name(wanted.sort)} {direction}, row_number() OVER ()"
    return f"SELECT * FROM ({reading.query}) ORDER BY {order}"


class RowsView(APIView):
    @route("get_rows", query=RowsQuery, gives=Rows)
    def get(self, request: Request, key: str, item: str) -> Response:
        """A page of a dataset's rows. `item` is its name or id."""
        project, wanted = find_project(key), parameters(request, RowsQuery)
        flow, _, reading = _open(project, item, wanted)
        with open_cursor(project.sandbox, flow.settings.timezone) as cursor:
            rows = text_rows(cursor, _sorted(reading, wanted), wanted.limit, wanted.offset)
        return answer(
            Rows(
                columns=reading.schema,
                rows=rows,
                total=reading.rows,
                version=reading.version,
                warnings=reading.warnings,
            )
        )


class ExportView(FileView):
    @route("export", query=ExportQuery, gives=bytes, status=(200, "application/octet-stream"))
    def get(self, request: Request, key: str, item: str) -> StreamingHttpResponse:
        """A whole dataset, as a file."""
        wanted = parameters(request, ExportQuery)
        flow, dataset, reading = _open(find_project(key), item, wanted)
        with exported(flow, reading, wanted.format) as path:
            # The open file outlives its folder.
            return download(path.open("rb"), f"{dataset.name}.{wanted.format}", path.stat().st_size)


class VersionsView(APIView):
    @route("list_versions", query=VersionsQuery, gives=Versions)
    def get(self, request: Request, key: str, item: str) -> Response:
        """The versions that jobs built of an item, newest first."""
        project, wanted = find_project(key), parameters(request, VersionsQuery)
        built = project.versions.filter(
            item=load(project).flow.find_item(item).id, imported_from=""
        )
        if wanted.partition is not None:
            built = built.filter(partition=wanted.partition)
        page = built.select_related("author").order_by("-id")[wanted.span]
        return answer(Versions(versions=[*map(VersionInfo.of, page)], total=built.count()))
