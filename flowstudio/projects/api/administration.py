"""The routes of administration that must know the projects."""

from typing import Annotated

from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.administration.channels.saving import channel_named
from flowstudio.administration.connections import connection_named
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, parameters, route
from flowstudio.projects import allowed_folders
from flowstudio.projects.allowed_folders import FolderGrant
from flowstudio.projects.channel_uses import ChannelUse, scenarios_using
from flowstudio.projects.connection_uses import ConnectionUse, uses_of
from flowstudio.projects.reserving import reserve, reserved_for


class FolderGrants(Value):
    folders: list[FolderGrant]


class NewFolderGrant(Value):
    path: Annotated[str, Field(min_length=1, max_length=2000)]
    project: str | None = None
    """For a folder that only this project may read."""


class AllowedFoldersView(APIView):
    @route("list_allowed_folders", needs="administrator", gives=FolderGrants)
    def get(self, request: Request) -> Response:
        """The server's folders that sources may read."""
        return answer(FolderGrants(folders=allowed_folders.grants()))

    @route(
        "allow_folder", needs="administrator", takes=NewFolderGrant, gives=FolderGrant, status=201
    )
    def post(self, request: Request) -> Response:
        """Let all projects, or one, read a folder and all below it."""
        new = body(request, NewFolderGrant)
        return answer(allowed_folders.allow(new.path, new.project), 201)

    @route("revoke_folder", needs="administrator", query=NewFolderGrant)
    def delete(self, request: Request) -> Response:
        """Stop sources from reading a folder."""
        wanted = parameters(request, NewFolderGrant)
        allowed_folders.revoke(wanted.path, wanted.project)
        return answer()


class ConnectionUses(Value):
    uses: list[ConnectionUse]


class ConnectionUsesView(APIView):
    @route("list_connection_uses", needs="administrator", gives=ConnectionUses)
    def get(self, request: Request, name: str) -> Response:
        """The sources and recipes that name a connection."""
        return answer(ConnectionUses(uses=uses_of(connection_named(name).name)))


class ChannelUses(Value):
    uses: list[ChannelUse]


class ChannelUsesView(APIView):
    @route("list_channel_uses", needs="administrator", gives=ChannelUses)
    def get(self, request: Request, name: str) -> Response:
        """The scenarios whose reporters name a channel."""
        return answer(ChannelUses(uses=scenarios_using(channel_named(name).name)))


class AllowedProjects(Value):
    projects: list[str] | None
    """The keys of those that may use it. Null is all, also those that are yet to be made."""


class ConnectionProjectsView(APIView):
    @route("get_connection_projects", needs="administrator", gives=AllowedProjects)
    def get(self, request: Request, name: str) -> Response:
        """The projects that may use a connection."""
        return answer(AllowedProjects(projects=reserved_for(connection_named(name))))

    @route("set_connection_projects", needs="administrator", takes=AllowedProjects)
    def put(self, request: Request, name: str) -> Response:
        """Keep a connection for some projects, or open it to all."""
        reserve(connection_named(name), body(request, AllowedProjects).projects)
        return answer()


class ChannelProjectsView(APIView):
    @route("get_channel_projects", needs="administrator", gives=AllowedProjects)
    def get(self, request: Request, name: str) -> Response:
        """The projects that may use a channel."""
        return answer(AllowedProjects(projects=reserved_for(channel_named(name))))

    @route("set_channel_projects", needs="administrator", takes=AllowedProjects)
    def put(self, request: Request, name: str) -> Response:
        """Keep a channel for some projects, or open it to all."""
        reserve(channel_named(name), body(request, AllowedProjects).projects)
        return answer()


urlpatterns = [
    path("channels/<str:name>/projects/", ChannelProjectsView.as_view()),
    path("connections/<str:name>/projects/", ConnectionProjectsView.as_view()),
    path("channels/<str:name>/uses/", ChannelUsesView.as_view()),
    path("allowed-folders/", AllowedFoldersView.as_view()),
    path("connections/<str:name>/uses/", ConnectionUsesView.as_view()),
]
