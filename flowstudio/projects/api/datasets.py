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
from flowstudio.engines.control import Control
from flowstudio.engines.queries import text_rows
from flowstudio.framework.api import Number, Paging, answer, parameters, route
from flowstudio.framework.downloads import FileView, download
from flowstudio.projects import versions
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.reading import (
    Reading,
    exported,
    flow_to_read,
    read_dataset,
    read_version,
)
from flowstudio.projects.states import VersionInfo
from flowstudio.storage.writers import Format


class RowsQuery(Paging):
    limit: Annotated[int, Field(ge=0, le=1000)] = 100
    sort: str | None = None
    """A column. Ties keep the dataset's order."""
    descending: bool = False
    version: Number | None = None
    """An earlier version, as it was stored. By default the current one."""


class Rows(Value):
    columns: tuple[Column, ...]
    rows: list[list[str | None]]
    """Cells as text, so that every number is exact. For typed values, export as JSON."""
    total: int
    version: int
    warnings: tuple[str, ...]


class ExportQuery(Value):
    format: Format = "csv"
    version: Number | None = None


class Versions(Value):
    versions: list[VersionInfo]
    total: int


def _open(project: Project, reference: str, version: int | None) -> tuple[Flow, Item, Reading]:
    flow = flow_to_read(project)
    item = flow.find_dataset(reference)
    if version is not None:
        return flow, item, read_version(project, item, version)
    return flow, item, read_dataset(StoredFacts(project, [item.id]), flow, item, Control())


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
        flow, _, reading = _open(project, item, wanted.version)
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
        flow, dataset, reading = _open(find_project(key), item, wanted.version)
        with exported(flow, reading, wanted.format) as path:
            # The open file outlives its folder.
            return download(path.open("rb"), f"{dataset.name}.{wanted.format}", path.stat().st_size)


class VersionsView(APIView):
    @route("list_versions", query=Paging, gives=Versions)
    def get(self, request: Request, key: str, item: str) -> Response:
        """The versions that jobs built of an item, newest first."""
        project = find_project(key)
        built = project.versions.filter(
            item=load(project).flow.find_item(item).id, imported_from=""
        )
        page = built.select_related("author").order_by("-id")[parameters(request, Paging).span]
        return answer(Versions(versions=[*map(VersionInfo.of, page)], total=built.count()))


class ClearView(APIView):
    @route("clear_data")
    def post(self, request: Request, key: str, item: str) -> Response:
        """Make an item count as never built."""
        project = find_project(key)
        versions.clear(project, load(project).flow.find_item(item))
        return answer()
