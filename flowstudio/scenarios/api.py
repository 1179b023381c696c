from datetime import datetime

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import BearerAuthentication, user_of
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, body, parameters, route
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.scenarios.models import find_run
from flowstudio.scenarios.overview import ScenarioOverview, ScenarioRuns, overview_of, runs_of
from flowstudio.scenarios.runs import abort_run, moment_in, request_run
from flowstudio.scenarios.summaries import (
    ScenarioRunReport,
    report_run,
)
from flowstudio.scenarios.tasks import dispatch_runs


class NewScenarioRun(Value):
    as_of: datetime | None = None
    """The moment that keywords such as `PREVIOUS_DAY` count from. By default, now.

    Without an offset, it is of the project's time zone.
    """


class ScenariosView(APIView):
    @route("list_scenarios", needs="viewer", gives=ScenarioOverview)
    def get(self, request: Request, key: str) -> Response:
        """How each scenario stands. Its steps, triggers and reporters are in the Flow."""
        return answer(overview_of(find_project(key)))


class RunsView(APIView):
    @route("list_scenario_runs", needs="viewer", query=Paging, gives=ScenarioRuns)
    def get(self, request: Request, key: str, scenario: str) -> Response:
        """A scenario's runs, newest first."""
        project = find_project(key)
        found = load(project).flow.find_scenario(scenario)
        return answer(runs_of(project, found, parameters(request, Paging).span))

    @route(
        "start_scenario_run",
        needs="editor",
        takes=NewScenarioRun,
        gives=ScenarioRunReport,
        status=201,
    )
    def post(self, request: Request, key: str, scenario: str) -> Response:
        """Run a scenario after its earlier runs, without waiting for it."""
        project = find_project(key)
        flow = load(project).flow
        by_token = isinstance(request.successful_authenticator, BearerAuthentication)
        run = request_run(
            project,
            flow.find_scenario(scenario),
            trigger="api" if by_token else "manual",
            author=user_of(request),
            scheduled_at=moment_in(flow, body(request, NewScenarioRun).as_of),
        )
        dispatch_runs()
        return answer(report_run(run), 201)


class RunView(APIView):
    @route("get_scenario_run", needs="viewer", gives=ScenarioRunReport)
    def get(self, request: Request, key: str, run: int) -> Response:
        """A run with what became of its steps and reporters."""
        return answer(report_run(find_run(find_project(key), run)))


class AbortRunView(APIView):
    @route("abort_scenario_run", needs="editor", gives=ScenarioRunReport)
    def post(self, request: Request, key: str, run: int) -> Response:
        """Stop a run, and what it waits for. A run that has ended is left as it is."""
        project = find_project(key)
        abort_run(find_run(project, run), user_of(request).username)
        return answer(report_run(find_run(project, run)))


urlpatterns = [
    path("scenarios/", ScenariosView.as_view()),
    path("scenarios/<str:scenario>/runs/", RunsView.as_view()),
    path("scenario-runs/<int:run>/", RunView.as_view()),
    path("scenario-runs/<int:run>/abort/", AbortRunView.as_view()),
]
