from typing import Literal

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.propagation.outlook import ColumnRenaming, Decision
from flowstudio.core.values import Value
from flowstudio.framework.api import route
from flowstudio.jobs.propagating.reports import (
    PropagationOptions,
    PropagationReport,
    PropagationSummary,
)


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


class PropagationsView(APIView):
    @route("list_propagations", gives=Propagations)
    def get(self, request: Request, key: str) -> Response:
        """Your propagation that is not closed, if there is one."""
        raise NotImplementedError

    @route("start_propagation", takes=NewPropagation, gives=PropagationReport, status=201)
    def post(self, request: Request, key: str) -> Response:
        """Show the whole effect downstream, and change nothing. Your earlier one is closed."""
        raise NotImplementedError


class PropagationView(APIView):
    @route("get_propagation", gives=PropagationReport)
    def get(self, request: Request, key: str, number: int) -> Response:
        """What it has done, and what is left to do in the Flow as it is now."""
        raise NotImplementedError

    @route("close_propagation")
    def delete(self, request: Request, key: str, number: int) -> Response:
        """Stop it and put it away. What was accepted stays."""
        raise NotImplementedError


class AcceptView(APIView):
    @route("accept_propagation", takes=Acceptance, gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Store the updates, and start what must be run. It goes on by itself after each job."""
        raise NotImplementedError


class OptionsView(APIView):
    @route("set_propagation_options", takes=PropagationOptions, gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Replace its options."""
        raise NotImplementedError


class DecisionsView(APIView):
    @route("decide_on_recipe", takes=RecipeDecision, gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Skip a recipe, or mark it as fine."""
        raise NotImplementedError


class RenamesView(APIView):
    @route("answer_rename", takes=RenameAnswer, gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Confirm or decline a rename: one that is offered, or any lost and any new column."""
        raise NotImplementedError


class ReplaceView(APIView):
    @route("replace_column", takes=Mending, gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Accept what lies upstream of a broken recipe, and use its suggested replacement."""
        raise NotImplementedError


class StopView(APIView):
    @route("stop_propagation", gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Abort its job, and go no further until you accept again."""
        raise NotImplementedError


class TakeBackView(APIView):
    @route("undo_propagation", gives=PropagationReport)
    def post(self, request: Request, key: str, number: int) -> Response:
        """Stop it and undo its changes, whether or not they are your last."""
        raise NotImplementedError


urlpatterns = [
    path("", PropagationsView.as_view()),
    path("<int:number>/", PropagationView.as_view()),
    path("<int:number>/accept/", AcceptView.as_view()),
    path("<int:number>/options/", OptionsView.as_view()),
    path("<int:number>/decisions/", DecisionsView.as_view()),
    path("<int:number>/renames/", RenamesView.as_view()),
    path("<int:number>/replace/", ReplaceView.as_view()),
    path("<int:number>/stop/", StopView.as_view()),
    path("<int:number>/undo/", TakeBackView.as_view()),
]
