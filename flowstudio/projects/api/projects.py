from datetime import datetime

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.names import Key
from flowstudio.core.nodes import ProjectSettings
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route
from flowstudio.projects.editing import create_project, delete_project
from flowstudio.projects.models import Change, Project, find_project


class NewProject(ProjectSettings):
    key: Key


class ProjectInfo(Value):
    key: str
    name: str
    description: str
    datasets: int
    recipes: int
    edited_at: datetime


class Projects(Value):
    projects: list[ProjectInfo]


def _describe(projects: QuerySet[Project]) -> list[ProjectInfo]:
    changes = Change.objects.filter(project=OuterRef("pk")).order_by("-revision")
    counted = projects.annotate(
        datasets=Count("nodes", filter=Q(nodes__data__kind="dataset")),
        recipes=Count("nodes", filter=Q(nodes__data__kind="recipe")),
        changed_at=Subquery(changes.values("created_at")[:1]),
    )
    return [
        ProjectInfo(
            key=each.key,
            name=each.settings["name"],
            description=each.settings["description"],
            datasets=each.datasets,
            recipes=each.recipes,
            edited_at=each.changed_at or each.created_at,
        )
        for each in counted.order_by("key")
    ]


class ProjectsView(APIView):
    @route("list_projects", gives=Projects)
    def get(self, request: Request) -> Response:
        """All projects, by key."""
        return answer(Projects(projects=_describe(Project.objects.all())))

    @route("create_project", takes=NewProject, gives=ProjectInfo, status=201)
    def post(self, request: Request) -> Response:
        """Create a project with an empty Flow."""
        fields = body(request, NewProject).plain()
        project = create_project(fields.pop("key"), ProjectSettings(**fields))
        return answer(_describe(Project.objects.filter(pk=project.pk))[0], 201)


class ProjectView(APIView):
    @route("get_project", gives=ProjectInfo)
    def get(self, request: Request, key: str) -> Response:
        """One project. Its settings are part of its Flow, and change with it."""
        return answer(_describe(Project.objects.filter(pk=find_project(key).pk))[0])

    @route("delete_project")
    def delete(self, request: Request, key: str) -> Response:
        """Delete a project with its data, uploads and jobs. This cannot be undone."""
        delete_project(find_project(key))
        return answer()
