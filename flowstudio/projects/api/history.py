from datetime import datetime
from typing import Annotated

from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.core.flow import Flow
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, body, parameters, route
from flowstudio.projects import history
from flowstudio.projects.api.flow import FlowSnapshot, snapshot
from flowstudio.projects.change_details import ChangedNode, describe, edited, moved
from flowstudio.projects.flows import load
from flowstudio.projects.models import Change, find_project

MOST_NODES = 50


class PastChange(Value):
    revision: int
    """The one that it made."""
    author: str | None
    """Null for the command line, and for a scenario that nobody started by hand."""
    scenario: str | None
    """The name that the scenario had, if a run of one made the change."""
    job: int | None
    """The one that set these schemas as it ran."""
    at: datetime
    summary: str
    nodes: list[ChangedNode]
    more_nodes: int
    """How many more changed than are listed."""
    moved: int
    """How many nodes got another position."""

    @classmethod
    def of(cls, change: Change, before: Flow, after: Flow) -> "PastChange":
        keys = edited(before, after)
        return cls(
            revision=change.revision,
            author=change.author.username if change.author else None,
            scenario=change.scenario or None,
            job=change.job,
            at=change.created_at,
            summary=change.summary,
            nodes=[describe(key, before, after) for key in keys[:MOST_NODES]],
            more_nodes=max(0, len(keys) - MOST_NODES),
            moved=moved(before, after),
        )


class FlowHistory(Value):
    changes: list[PastChange]
    total: int
    """Also the present revision."""


class GoingBack(Value):
    base_revision: Annotated[int, Field(ge=0)] | None = None
    """The newest revision that you know of. With it, taking back a later one gives 409."""


class HistoryView(APIView):
    @route("get_history", needs="viewer", query=Paging, gives=FlowHistory)
    def get(self, request: Request, key: str) -> Response:
        """Who changed what in the Flow, newest first."""
        project, paging = find_project(key), parameters(request, Paging)
        current = load(project)
        changes = [PastChange.of(*each) for each in history.past(project, current, paging.span)]
        return answer(FlowHistory(changes=changes, total=current.revision))


class RevertView(APIView):
    @route("revert_change", needs="editor", gives=FlowSnapshot)
    def post(self, request: Request, key: str, revision: int) -> Response:
        """Take back one change by a new one. If that would overwrite later work, it gives 409."""
        project, user = find_project(key), user_of(request)
        history.revert(project, user, revision)
        return answer(snapshot(project, user))


class RestoreView(APIView):
    @route("restore_revision", needs="editor", takes=GoingBack, gives=FlowSnapshot)
    def post(self, request: Request, key: str, revision: int) -> Response:
        """Make the Flow what it was at this revision, by a new change. Revision 0 is empty."""
        project, user = find_project(key), user_of(request)
        history.restore(project, user, revision, body(request, GoingBack).base_revision)
        return answer(snapshot(project, user))


urlpatterns = [
    path("history/", HistoryView.as_view()),
    path("history/<int:revision>/revert/", RevertView.as_view()),
    path("history/<int:revision>/restore/", RestoreView.as_view()),
]
