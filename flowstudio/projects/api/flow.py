from datetime import datetime
from typing import Annotated, Literal

from django.conf import settings
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.models import User
from flowstudio.core.changes import Operation
from flowstudio.core.nodes import Item, ProjectSettings, Recipe, Scenario, Zone
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.engines.spark.sessions import why_missing
from flowstudio.framework.api import answer, body, route
from flowstudio.framework.downloads import FileView
from flowstudio.projects.access import Role, role_in
from flowstudio.projects.editing import make_change
from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.states import Status, statuses
from flowstudio.projects.undoing import next_to, step_history
from flowstudio.recipes import settings_of


class LastEdit(Value):
    author: str | None
    """Null for the command line, and for a scenario that nobody started by hand."""
    scenario: str | None
    """The name that the scenario had, if a run of one made the change."""
    at: datetime


class FlowSnapshot(Value):
    key: str
    role: Role
    """Yours."""
    writes_python: bool
    """Whether you may write Python recipes and dependency functions."""
    revision: int
    settings: ProjectSettings
    zones: list[Zone]
    items: list[Item]
    recipes: list[Recipe]
    scenarios: list[Scenario]
    edits: dict[str, LastEdit]
    """By node id."""
    undo: str | None
    """The summary of the change that you would undo."""
    redo: str | None
    undo_to_confirm: int | None
    """That change's revision, if it came from the command line. `undo/` then needs it."""
    redo_to_confirm: int | None
    spark_missing: str | None
    """Why this server cannot use Spark, if it cannot."""


class HistoryStep(Value):
    revision: Annotated[int, Field(ge=0)] | None = None
    """The change that you mean. Needed for one from the command line. If another is next: 409."""


class NewChange(Value):
    operations: Annotated[list[Operation], Field(min_length=1)]
    summary: Annotated[Text, Field(min_length=1, max_length=500)] = "Edit the Flow"
    base_revision: Annotated[int, Field(ge=0)] | None = None
    """The revision that the edit is based on. With it, overwriting a later edit gives 409."""


class States(Value):
    states: dict[str, Status]
    """By the id of the item or recipe."""


def snapshot(project: Project, user: User) -> FlowSnapshot:
    flow, revision = load(project)
    edits = project.nodes.values_list(
        "node", "edited_by__username", "edited_by_scenario", "edited_at"
    )
    undo, redo = next_to("undo", project, user), next_to("redo", project, user)
    return FlowSnapshot(
        key=project.key,
        role=role_in(user, project.key) or "viewer",
        writes_python=user.may_write_python,
        revision=revision,
        settings=flow.settings,
        zones=[*flow.zones.values()],
        items=[*flow.items.values()],
        # With the defaults of any settings that are newer than the recipe.
        recipes=[each.but(settings=settings_of(each).plain()) for each in flow.recipes.values()],
        scenarios=[*flow.scenarios.values()],
        edits={
            node: LastEdit(author=author, scenario=scenario or None, at=at)
            for node, author, scenario, at in edits
        },
        undo=undo.summary if undo else None,
        redo=redo.summary if redo else None,
        undo_to_confirm=undo.revision if undo and undo.author_id is None else None,
        redo_to_confirm=redo.revision if redo and redo.author_id is None else None,
        spark_missing=why_missing(settings.SPARK_URL),
    )


class FlowView(APIView):
    @route("get_flow", needs="viewer", gives=FlowSnapshot)
    def get(self, request: Request, key: str) -> Response:
        """The project's settings and nodes."""
        return answer(snapshot(find_project(key), user_of(request)))


class FlowFileView(FileView):
    @route("get_flow_file", needs="viewer", gives=dict, status=(200, "application/yaml"))
    def get(self, request: Request, key: str) -> HttpResponse:
        """The flow file, as `flowstudio dump` prints it."""
        text = dump(key, load(find_project(key)).flow)
        headers = {"Content-Disposition": content_disposition_header(True, f"{key}.yaml")}
        return HttpResponse(text, content_type="application/yaml", headers=headers)


class StatesView(APIView):
    @route("get_states", needs="viewer", gives=States)
    def get(self, request: Request, key: str) -> Response:
        """Whether each node is up to date, and if not, why."""
        return answer(States(states=statuses(find_project(key))))


class ChangesView(APIView):
    @route("change_flow", needs="editor", takes=NewChange, gives=FlowSnapshot)
    def post(self, request: Request, key: str) -> Response:
        """Edit the Flow. The operations take effect together or not at all, as one undo step."""
        project, user, change = find_project(key), user_of(request), body(request, NewChange)
        make_change(project, user, change.summary, change.operations, change.base_revision)
        return answer(snapshot(project, user))


def _step(action: Literal["undo", "redo"], request: Request, key: str) -> Response:
    project = find_project(key)
    step_history(action, project, user_of(request), body(request, HistoryStep).revision)
    return answer(snapshot(project, user_of(request)))


class UndoView(APIView):
    @route("undo", needs="editor", takes=HistoryStep, gives=FlowSnapshot)
    def post(self, request: Request, key: str) -> Response:
        """Take back your last change. One that others have built on is skipped, with 409."""
        return _step("undo", request, key)


class RedoView(APIView):
    @route("redo", needs="editor", takes=HistoryStep, gives=FlowSnapshot)
    def post(self, request: Request, key: str) -> Response:
        """Make the change again that you last undid."""
        return _step("redo", request, key)
