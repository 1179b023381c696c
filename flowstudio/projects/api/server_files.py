"""Browsing the server's folders that a project may read."""

from pathlib import Path

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.storable import legible
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, parameters, route
from flowstudio.projects.allowed_folders import confinement_of
from flowstudio.projects.models import find_project
from flowstudio.storage.listing import reporting_os_errors
from flowstudio.storage.walking import contents, is_folder


class ServerPlace(Paging):
    folder: str | None = None
    """Without one, the allowed folders are listed."""


class ServerEntry(Value):
    path: str
    is_folder: bool


class ServerEntries(Value):
    entries: list[ServerEntry]
    """Folders first."""
    total: int


class ServerFilesView(APIView):
    @route("list_server_files", needs="editor", query=ServerPlace, gives=ServerEntries)
    def get(self, request: Request, key: str) -> Response:
        """The folders that the project's sources may read, or what is in one of them."""
        confinement = confinement_of(find_project(key))
        wanted = parameters(request, ServerPlace)
        if (folder := wanted.folder) is None:
            found = [(str(each), True) for each in confinement.allowed]
        else:
            with reporting_os_errors():
                inside = contents(folder, confinement)
            found = [(str(Path(each.path)), is_folder(each)) for each in inside]
            found.sort(key=lambda each: (not each[1], each[0].casefold()))
        entries = [ServerEntry(path=legible(p), is_folder=kind) for p, kind in found[wanted.span]]
        return answer(ServerEntries(entries=entries, total=len(found)))
