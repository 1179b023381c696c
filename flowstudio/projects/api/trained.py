"""A model's versions, and the choice of the active one."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.nodes import Item
from flowstudio.framework.api import Paging, answer, parameters, route
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.restoring import restore
from flowstudio.projects.trained.listing import (
    ModelVersions,
    ReportedModelVersion,
    find_model,
    model_version,
    model_versions,
)


class ModelVersionsQuery(Paging):
    partition: str | None = None
    """One partition's id. By default the versions of all."""
    active: bool = False
    """Whether to list only the active version of each partition, in the order of their ids."""


def _find(key: str, reference: str) -> tuple[Project, Item]:
    project = find_project(key)
    return project, find_model(load(project).flow, reference)


class ModelVersionsView(APIView):
    @route("list_model_versions", needs="viewer", query=ModelVersionsQuery, gives=ModelVersions)
    def get(self, request: Request, key: str, item: str) -> Response:
        """A model's versions with their metrics, newest first."""
        wanted = parameters(request, ModelVersionsQuery)
        found = model_versions(*_find(key, item), wanted.partition, wanted.span, wanted.active)
        return answer(found)


class ModelVersionView(APIView):
    @route("get_model_version", needs="viewer", gives=ReportedModelVersion)
    def get(self, request: Request, key: str, item: str, version: int) -> Response:
        """One version with its whole report. `version` is its id."""
        return answer(model_version(*_find(key, item), version))


class ActivateView(APIView):
    @route("activate_model_version", needs="editor")
    def post(self, request: Request, key: str, item: str, version: int) -> Response:
        """Make it the version that scores its partition. That outdates scores, not the model."""
        project, model = _find(key, item)
        restore(project, model.id, version)
        return answer()


urlpatterns = [
    path("", ModelVersionsView.as_view()),
    path("<int:version>/", ModelVersionView.as_view()),
    path("<int:version>/activate/", ActivateView.as_view()),
]
