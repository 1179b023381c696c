from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.data_checks import DataCheck
from flowstudio.core.errors import NotFound
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, body, parameters, route
from flowstudio.projects.data_checks.current import check_now
from flowstudio.projects.data_checks.overview import DataCheckOverview, overview
from flowstudio.projects.data_checks.reports import (
    DataCheckReport,
    DataCheckRunInfo,
    OffendingRows,
    offenders_of,
)
from flowstudio.projects.data_checks.trying import DataCheckTrial, try_check
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.projects.reading import flow_to_read


class DataToCheck(Value):
    datasets: tuple[str, ...] = ()
    """Names or ids. By default all that have data checks."""
    partitions: str | None = None
    """A spec for those that are partitioned. By default all partitions that exist."""


class DataCheckDraft(Value):
    check: DataCheck


class DataCheckPaging(Paging):
    partition: str | None = None
    """An id. By default the runs of all partitions."""


class DataCheckRuns(Value):
    runs: list[DataCheckRunInfo]
    total: int


class DataCheckRunDetails(DataCheckRunInfo):
    offenders: list[OffendingRows]


class CheckDataView(APIView):
    @route("check_data", needs="editor", takes=DataToCheck, gives=DataCheckReport)
    def post(self, request: Request, key: str) -> Response:
        """Run data checks on current data, and store the results."""
        wanted = body(request, DataToCheck)
        return answer(check_now(find_project(key), wanted.datasets, wanted.partitions))


class OverviewView(APIView):
    @route("get_data_checks", needs="viewer", gives=DataCheckOverview)
    def get(self, request: Request, key: str, item: str) -> Response:
        """A dataset's data checks in plain words, and how its current data did."""
        flow = flow_to_read(project := find_project(key))
        return answer(overview(project, flow, flow.find_dataset(item)))


class TrialView(APIView):
    @route("preview_data_check", needs="editor", takes=DataCheckDraft, gives=DataCheckTrial)
    def post(self, request: Request, key: str, item: str) -> Response:
        """Try an unsaved data check on current data."""
        check = body(request, DataCheckDraft).check
        flow = flow_to_read(project := find_project(key))
        return answer(try_check(project, flow, flow.find_dataset(item), check))


class RunsView(APIView):
    @route("list_data_check_runs", needs="viewer", query=DataCheckPaging, gives=DataCheckRuns)
    def get(self, request: Request, key: str, item: str) -> Response:
        """Row counts and results over time, newest first, with the attempts that were refused."""
        wanted, project = parameters(request, DataCheckPaging), find_project(key)
        runs = project.data_check_runs.filter(item=load(project).flow.find_dataset(item).id)
        if wanted.partition is not None:
            runs = runs.filter(partition=wanted.partition)
        page = runs.defer("samples").order_by("-pk")[wanted.span]
        return answer(DataCheckRuns(runs=[*map(DataCheckRunInfo.of, page)], total=runs.count()))


class RunView(APIView):
    @route("get_data_check_run", needs="viewer", gives=DataCheckRunDetails)
    def get(self, request: Request, key: str, item: str, run: int) -> Response:
        """One run, with a sample of the rows that broke each check."""
        project = find_project(key)
        dataset = load(project).flow.find_dataset(item)
        if not (found := project.data_check_runs.filter(item=dataset.id, pk=run).first()):
            raise NotFound(f"{dataset.name} has no run {run} of its data checks.")
        info = DataCheckRunInfo.of(found)
        return answer(DataCheckRunDetails(**dict(info), offenders=offenders_of(found)))


urlpatterns = [
    path("data-checks/", CheckDataView.as_view()),
    path("items/<str:item>/data-checks/", OverviewView.as_view()),
    path("items/<str:item>/data-check-preview/", TrialView.as_view()),
    path("items/<str:item>/data-checks/runs/", RunsView.as_view()),
    path("items/<str:item>/data-checks/runs/<int:run>/", RunView.as_view()),
]
