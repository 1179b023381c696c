from typing import Literal

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.core.propagation.choices import PropagationOptions
from flowstudio.core.propagation.outlook import ColumnRenaming, Decision
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route
from flowstudio.jobs.models import Propagation
from flowstudio.jobs.propagating import actions
from flowstudio.jobs.propagating.reports import (
    PropagationReport,
    PropagationSummary,
    report,
    summarize,
)
from flowstudio.jobs.propagating.state import find_propagation
from flowstudio.jobs.tasks import dispatch
from flowstudio.projects.models import find_project


class NewPropagation(Value):
    node: str
    """A dataset or a recipe, by name or id."""
    options: PropagationOptions = PropagationOptions()
    renames: tuple[ColumnRenaming, ...] = ()
    """Those that you confirm."""


class Propagations(Value):
    propagations: list[PropagationSummary]


class Acceptance(Value):
    nodes: tuple[str, ...] = ()
    """Recipes, or the source, each with what it needs upstream. By default all."""
    build: bool = False
    """Whether to then build all final items downstream, if nothing is broken."""
    effect: str | None = None
    """That of the report that you saw. If the updates are others by now, the answer is 409."""


class RecipeDecision(Value):
    recipe: str
    decision: Decision | None
    """Null takes it back."""


class RenameAnswer(ColumnRenaming):
    answer: Literal["confirmed", "declined"] | None
    """Null takes it back."""


class Mending(Value):
    recipe: str


class TakingBack(Value):
    with_edits: bool = False
    """Whether your own edits since it began are undone too, if it cannot be undone without."""


def _own(request: Request, key: str, propagation: int) -> Propagation:
    return find_propagation(find_project(key), user_of(request), propagation)


class PropagationsView(APIView):
    @route("list_propagations", needs="viewer", gives=Propagations)
    def get(self, request: Request, key: str) -> Response:
        """Your propagation that is not closed, if there is one."""
        rows = find_project(key).propagations.filter(author=user_of(request))
        return answer(Propagations(propagations=[*map(summarize, rows.exclude(state="closed"))]))

    @route(
        "start_propagation",
        needs="editor",
        takes=NewPropagation,
        gives=PropagationReport,
        status=201,
    )
    def post(self, request: Request, key: str) -> Response:
        """Show the whole effect downstream, and change nothing. Your earlier one is closed."""
        project, new = find_project(key), body(request, NewPropagation)
        row = actions.draft(project, user_of(request), new.node, new.options, new.renames)
        return answer(report(actions.begin(row)), 201)


class PropagationView(APIView):
    @route("get_propagation", needs="viewer", gives=PropagationReport)
    def get(self, request: Request, key: str, propagation: int) -> Response:
        """What it has done, and what is left to do in the Flow as it is now."""
        return answer(report(_own(request, key, propagation)))

    @route("close_propagation", needs="editor")
    def delete(self, request: Request, key: str, propagation: int) -> Response:
        """Stop it and put it away. What was accepted stays."""
        actions.stop(_own(request, key, propagation), Propagation.State.CLOSED)
        return answer()


class AcceptView(APIView):
    @route("accept_propagation", needs="editor", takes=Acceptance, gives=PropagationReport)
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Store the updates, and start what must be run. It goes on by itself after each job."""
        row, wanted = _own(request, key, propagation), body(request, Acceptance)
        actions.accept(row, wanted.nodes, build=wanted.build, effect=wanted.effect)
        dispatch(row.project_id)
        return answer(report(row))


class OptionsView(APIView):
    @route(
        "set_propagation_options", needs="editor", takes=PropagationOptions, gives=PropagationReport
    )
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Replace its options."""
        row = _own(request, key, propagation)
        actions.set_options(row, body(request, PropagationOptions))
        return answer(report(row))


class DecisionsView(APIView):
    @route("decide_on_recipe", needs="editor", takes=RecipeDecision, gives=PropagationReport)
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Skip a recipe, or mark it as fine."""
        row, given = _own(request, key, propagation), body(request, RecipeDecision)
        actions.decide(row, given.recipe, given.decision)
        return answer(report(row))


class RenamesView(APIView):
    @route("answer_rename", needs="editor", takes=RenameAnswer, gives=PropagationReport)
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Confirm or decline a rename: one that is offered, or any lost and any new column."""
        row, given = _own(request, key, propagation), body(request, RenameAnswer)
        actions.answer_rename(row, given, given.answer)
        return answer(report(row))


class ReplaceView(APIView):
    @route("replace_column", needs="editor", takes=Mending, gives=PropagationReport)
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Accept what lies upstream of a broken recipe, and use its suggested replacement."""
        row = _own(request, key, propagation)
        actions.replace_column(row, body(request, Mending).recipe)
        return answer(report(row))


class StopView(APIView):
    @route("stop_propagation", needs="editor", gives=PropagationReport)
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Abort its job, and go no further until you accept again."""
        row = _own(request, key, propagation)
        actions.stop(row)
        return answer(report(row))


class TakeBackView(APIView):
    @route("undo_propagation", needs="editor", takes=TakingBack, gives=PropagationReport)
    def post(self, request: Request, key: str, propagation: int) -> Response:
        """Stop it and undo its changes, whether or not they are your last."""
        row = _own(request, key, propagation)
        actions.undo(row, user_of(request), with_edits=body(request, TakingBack).with_edits)
        return answer(report(row))


urlpatterns = [
    path("", PropagationsView.as_view()),
    path("<int:propagation>/", PropagationView.as_view()),
    path("<int:propagation>/accept/", AcceptView.as_view()),
    path("<int:propagation>/options/", OptionsView.as_view()),
    path("<int:propagation>/decisions/", DecisionsView.as_view()),
    path("<int:propagation>/renames/", RenamesView.as_view()),
    path("<int:propagation>/replace/", ReplaceView.as_view()),
    path("<int:propagation>/stop/", StopView.as_view()),
    path("<int:propagation>/undo/", TakeBackView.as_view()),
]
