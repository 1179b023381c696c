"""How each of a project's scenarios stands."""

from datetime import datetime

from django.utils import timezone

from flowstudio.core.nodes import Scenario
from flowstudio.core.values import Value
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.scenarios.models import ACTIVE, ENDED, RunState
from flowstudio.scenarios.summaries import ScenarioRunSummary, summarize_run
from flowstudio.scenarios.triggers.standing import Standing

_RECENT = 10


class ScenarioStatus(Value):
    id: str
    name: str
    active: bool
    current: ScenarioRunSummary | None
    """The run that is running, or else next in its queue."""
    queued: int
    """How many runs wait to begin."""
    last: ScenarioRunSummary | None
    """The latest that has ended."""
    recent: list[ScenarioRunSummary]
    """The latest ten that have ended, newest first."""
    next_runs: list[datetime] = []
    """The next times of its schedules."""
    trigger_problem: str | None = None
    """Why one of its triggers cannot fire."""


class ScenarioOverview(Value):
    scenarios: list[ScenarioStatus]
    """By name."""
    sequence: int
    """It is at least as new as the project's event of this number."""


class ScenarioRuns(Value):
    runs: list[ScenarioRunSummary]
    total: int


def runs_of(project: Project, scenario: Scenario, span: slice) -> ScenarioRuns:
    """Newest first."""
    runs = project.scenario_runs.filter(scenario=scenario.id)
    page = runs.select_related("author").order_by("-id")[span]
    return ScenarioRuns(runs=[*map(summarize_run, page)], total=runs.count())


def overview_of(project: Project) -> ScenarioOverview:
    flow = load(project).flow
    scenarios = sorted(flow.scenarios.values(), key=lambda each: each.name.casefold())
    triggers = Standing(project, flow, timezone.now())
    statuses = [_status(project, each, triggers) for each in scenarios]
    return ScenarioOverview(scenarios=statuses, sequence=project.sequence)


def _status(project: Project, scenario: Scenario, triggers: Standing) -> ScenarioStatus:
    runs = project.scenario_runs.filter(scenario=scenario.id).select_related("author")
    current = runs.filter(state__in=ACTIVE).order_by("id").first()
    recent = [*map(summarize_run, runs.filter(state__in=ENDED).order_by("-id")[:_RECENT])]
    return ScenarioStatus(
        id=scenario.id,
        name=scenario.name,
        active=scenario.active,
        current=summarize_run(current) if current else None,
        queued=runs.filter(state=RunState.QUEUED).count() if current else 0,
        last=recent[0] if recent else None,
        recent=recent,
        next_runs=triggers.next_runs(scenario.id),
        trigger_problem=triggers.problem(scenario.id),
    )
