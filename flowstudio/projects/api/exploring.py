"""Explore's questions. What does not fit is answered as a `problem`, since users type them."""

from datetime import datetime
from typing import Annotated

from django.http import StreamingHttpResponse
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.remedies import FileQuestion
from flowstudio.core.schema import Column, Text
from flowstudio.core.values import Value
from flowstudio.engines.charts import ChartPoint, ChartSettings, plot
from flowstudio.engines.statistics import ColumnStatistics, statistics
from flowstudio.framework.api import Error, Paging, answer, body, route
from flowstudio.framework.downloads import FileView, download, while_wanted
from flowstudio.projects.exploring import Explored, Narrowing
from flowstudio.projects.models import find_project
from flowstudio.projects.reading import exported
from flowstudio.projects.restoring import restore
from flowstudio.recipes.base import Table
from flowstudio.storage.readers.warnings import questions
from flowstudio.storage.writers import Format


class RowSearch(Paging, Narrowing):
    limit: Annotated[int, Field(ge=0, le=1000)] = 100
    sort: str | None = None
    """A column. Ties keep the dataset's order."""
    descending: bool = False


class MatchingRows(Value):
    columns: tuple[Column, ...]
    total: int
    """Before the search and the filter."""
    warnings: tuple[str, ...]
    questions: tuple[FileQuestion, ...] = ()
    """Those of the warnings that a read setting answers."""
    read_at: datetime | None = None
    """For a source in a database: when the copy of these rows was read."""
    matching: int = 0
    rows: list[list[str | None]] = []
    """Cells as text, so that every number is exact."""
    partitions: list[str] | None = None
    """Each row's, where several partitions of a built dataset are read."""
    stamp: str = ""
    """Answers to one question are of the same data if they have the same stamp."""
    problem: Error | None = None


class StatisticsQuestion(Narrowing):
    columns: Annotated[list[Text], Field(min_length=1, max_length=50)]
    detailed: bool = True
    """Without, it gives just what a column's header shows, which is quicker."""


class Statistics(Value):
    columns: list[ColumnStatistics] = []
    stamp: str = ""
    """That of the rows."""
    problem: Error | None = None


class ChartQuestion(Narrowing):
    chart: ChartSettings


class Chart(Value):
    points: list[ChartPoint] = []
    notes: list[str] = []
    """What was cut, sampled, grouped or left out."""
    problem: Error | None = None


class MatchingExport(Narrowing):
    format: Format = "csv"
    partition_column: bool = False
    """Whether a first column tells each row's partition, if a built dataset gives several."""


class SearchView(APIView):
    @route("search_rows", needs="viewer", takes=RowSearch, gives=MatchingRows)
    def post(self, request: Request, key: str, item: str) -> Response:
        """A page of the rows that match a search and a filter, in the whole dataset."""
        wanted = body(request, RowSearch)
        explored = Explored.open(find_project(key), item, wanted)
        reading = explored.reading
        found = MatchingRows(
            columns=reading.schema,
            total=reading.rows,
            read_at=reading.read_at,
            warnings=reading.warnings,
            questions=questions(reading.warnings),
        )
        try:
            with explored.cursor() as cursor:
                rows, owners = explored.page(cursor, wanted.span, wanted.sort, wanted.descending)
                matching = explored.count(cursor, wanted.span, len(rows))
        except (Broken, DataError) as error:
            return answer(found.but(problem=Error.of(error)))
        return answer(
            found.but(rows=rows, partitions=owners, matching=matching, stamp=explored.stamp)
        )


class StatisticsView(APIView):
    @route("get_statistics", needs="viewer", takes=StatisticsQuestion, gives=Statistics)
    def post(self, request: Request, key: str, item: str) -> Response:
        """Counts, ranges, histograms and commonest values of columns, over all matching rows."""
        wanted = body(request, StatisticsQuestion)
        explored = Explored.open(find_project(key), item, wanted)
        whole = Table(explored.item.name, explored.reading.schema)
        try:
            columns = [whole.column(name, "columns") for name in wanted.columns]
            with explored.cursor() as cursor:
                table = explored.table(cursor, columns).name
                found = [statistics(cursor, table, c, detailed=wanted.detailed) for c in columns]
        except (Broken, DataError) as error:
            return answer(Statistics(problem=Error.of(error)))
        return answer(Statistics(columns=found, stamp=explored.stamp))


class ChartView(APIView):
    @route("get_chart", needs="viewer", takes=ChartQuestion, gives=Chart)
    def post(self, request: Request, key: str, item: str) -> Response:
        """The points of a bar, line or scatter chart of all matching rows."""
        wanted = body(request, ChartQuestion)
        explored = Explored.open(find_project(key), item, wanted)
        whole, chart = Table(explored.item.name, explored.reading.schema), wanted.chart
        try:
            columns = [whole.column(chart.x, "chart.x")]
            columns += [whole.column(chart.y, "chart.y")] if chart.y else []
            with explored.cursor() as cursor:
                drawn = plot(cursor, explored.table(cursor, columns), chart)
        except (Broken, DataError) as error:
            return answer(Chart(problem=Error.of(error)))
        return answer(Chart(points=drawn.points, notes=drawn.notes))


class MatchingExportView(FileView):
    @route(
        "export_matching",
        needs="viewer",
        takes=MatchingExport,
        gives=bytes,
        status=(200, "application/octet-stream"),
    )
    def post(self, request: Request, key: str, item: str) -> StreamingHttpResponse:
        """The rows that match a search and a filter, in the dataset's order, as a file."""
        wanted = body(request, MatchingExport)
        explored = Explored.open(find_project(key), item, wanted)
        name = f"{explored.item.name}-filtered.{wanted.format}"
        with (
            explored.stored(wanted.partition_column) as reading,
            while_wanted(request) as control,
            exported(explored.flow, explored.item, reading, wanted.format, control) as file,
        ):
            # The open file outlives its folder.
            return download(file.open("rb"), name, file.stat().st_size)


class RestoreView(APIView):
    @route("restore_version", needs="editor")
    def post(self, request: Request, key: str, item: str, version: int) -> Response:
        """Make an earlier version its partition's current one."""
        restore(find_project(key), item, version)
        return answer()


urlpatterns = [
    path("search/", SearchView.as_view()),
    path("search/export/", MatchingExportView.as_view()),
    path("statistics/", StatisticsView.as_view()),
    path("chart/", ChartView.as_view()),
    path("versions/<int:version>/restore/", RestoreView.as_view()),
]
