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


class FolderGrants(Value):
    folders: list[FolderGrant]


class NewFolderGrant(Value):
    path: Annotated[str, Field(min_length=1, max_length=2000)]


class FolderRevocation(NewFolderGrant):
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
        """Let all projects read a folder, and all below it."""
        return answer(allowed_folders.allow(body(request, NewFolderGrant).path), 201)

    @route("revoke_folder", needs="administrator", query=FolderRevocation)
    def delete(self, request: Request) -> Response:
        """Stop sources from reading a folder."""
        wanted = parameters(request, FolderRevocation)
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


urlpatterns = [
    path("channels/<str:name>/uses/", ChannelUsesView.as_view()),
    path("allowed-folders/", AllowedFoldersView.as_view()),
    path("connections/<str:name>/uses/", ConnectionUsesView.as_view()),
]
