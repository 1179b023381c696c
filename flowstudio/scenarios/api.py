from django.urls import path
from pydantic import AwareDatetime
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import BearerAuthentication, user_of
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, body, parameters, route
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.scenarios.models import find_run
from flowstudio.scenarios.overview import ScenarioOverview, overview_of
from flowstudio.scenarios.runs import abort_run, request_run
from flowstudio.scenarios.summaries import (
    ScenarioRunReport,
    ScenarioRunSummary,
    report_run,
    summarize_run,
)


class NewScenarioRun(Value):
    as_of: AwareDatetime | None = None
    """The moment that keywords such as `PREVIOUS_DAY` count from. By default, now."""


class ScenarioRuns(Value):
    runs: list[ScenarioRunSummary]
    total: int


class ScenariosView(APIView):
    @route("list_scenarios", gives=ScenarioOverview)
    def get(self, request: Request, key: str) -> Response:
        """How each scenario stands. Its steps, triggers and reporters are in the Flow."""
        return answer(overview_of(find_project(key)))


class RunsView(APIView):
    @route("list_scenario_runs", query=Paging, gives=ScenarioRuns)
    def get(self, request: Request, key: str, scenario: str) -> Response:
        """A scenario's runs, newest first."""
        project = find_project(key)
        runs = project.scenario_runs.filter(scenario=load(project).flow.find_scenario(scenario).id)
        page = runs.select_related("author").order_by("-id")[parameters(request, Paging).span]
        return answer(ScenarioRuns(runs=[*map(summarize_run, page)], total=runs.count()))

    @route("start_scenario_run", takes=NewScenarioRun, gives=ScenarioRunReport, status=201)
    def post(self, request: Request, key: str, scenario: str) -> Response:
        """Run a scenario after its earlier runs, without waiting for it."""
        project = find_project(key)
        by_token = isinstance(request.successful_authenticator, BearerAuthentication)
        run = request_run(
            project,
            load(project).flow.find_scenario(scenario),
            trigger="api" if by_token else "manual",
            author=user_of(request),
            scheduled_at=body(request, NewScenarioRun).as_of,
        )
        return answer(report_run(run), 201)


class RunView(APIView):
    @route("get_scenario_run", gives=ScenarioRunReport)
    def get(self, request: Request, key: str, run: int) -> Response:
        """A run with what became of its steps and reporters."""
        return answer(report_run(find_run(find_project(key), run)))


class AbortRunView(APIView):
    @route("abort_scenario_run", gives=ScenarioRunReport)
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
