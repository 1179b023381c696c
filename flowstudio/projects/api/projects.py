from datetime import datetime

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.models import User
from flowstudio.core.names import Key
from flowstudio.core.nodes import ProjectSettings
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route
from flowstudio.projects.access import Role, visible_to
from flowstudio.projects.editing import create_project, delete_project
from flowstudio.projects.models import Change, Project, find_project


class NewProject(ProjectSettings):
    key: Key


class ProjectInfo(Value):
    key: str
    name: str
    description: str
    role: Role
    """Yours."""
    datasets: int
    recipes: int
    edited_at: datetime


class Projects(Value):
    projects: list[ProjectInfo]


def _describe(projects: QuerySet[Project], user: User) -> list[ProjectInfo]:
    roles = dict(user.memberships.values_list("project", "role"))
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
            role="owner" if user.is_superuser else roles[each.pk],
            datasets=each.datasets,
            recipes=each.recipes,
            edited_at=each.changed_at or each.created_at,
        )
        for each in counted.order_by("key")
    ]


class ProjectsView(APIView):
    @route("list_projects", needs="account", gives=Projects)
    def get(self, request: Request) -> Response:
        """The projects that you have a role in, by key."""
        user = user_of(request)
        return answer(Projects(projects=_describe(visible_to(user), user)))

    @route("create_project", needs="account", takes=NewProject, gives=ProjectInfo, status=201)
    def post(self, request: Request) -> Response:
        """Create a project with an empty Flow, which you own."""
        fields, user = body(request, NewProject).plain(), user_of(request)
        project = create_project(fields.pop("key"), ProjectSettings(**fields), user)
        return answer(_describe(Project.objects.filter(pk=project.pk), user)[0], 201)


class ProjectView(APIView):
    @route("get_project", needs="viewer", gives=ProjectInfo)
    def get(self, request: Request, key: str) -> Response:
        """One project. Its settings are part of its Flow, and change with it."""
        project = Project.objects.filter(pk=find_project(key).pk)
        return answer(_describe(project, user_of(request))[0])

    @route("delete_project", needs="owner")
    def delete(self, request: Request, key: str) -> Response:
        """Delete a project with its data, uploads and jobs. This cannot be undone."""
        delete_project(find_project(key))
        return answer()
