"""A folder's files. None is ever answered in a form that a browser would show as a page."""

from typing import cast

from django.http import StreamingHttpResponse
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.models import User
from flowstudio.core.entries import Entry, is_within
from flowstudio.core.errors import NotFound, Refused
from flowstudio.core.nodes import Item
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, body, parameters, route
from flowstudio.framework.downloads import FileView, download, download_stream
from flowstudio.projects.exploring import Choosing
from flowstudio.projects.flows import load
from flowstudio.projects.folders.browsing import FilePreview, FolderEntry, listing, preview_of
from flowstudio.projects.folders.filling import FolderEdit, FolderEdited, edit_folder
from flowstudio.projects.folders.reading import (
    Held,
    as_one_tree,
    read_chosen_files,
    stored_path,
    zip_of,
)
from flowstudio.projects.models import Project, find_project


class SubfolderQuery(Choosing):
    under: str = ""
    """A subfolder's path. By default the top."""


class FolderQuery(Paging, SubfolderQuery):
    search: str = ""
    """Lists the files at any depth whose paths contain this text, letter case aside."""


class FileQuery(Choosing):
    path: str


class FolderListing(Value):
    entries: list[FolderEntry]
    """Subfolders first."""
    total: int
    files: int
    """In the whole partition or version."""
    size: int


def _held(project: Project, reference: str, wanted: Choosing) -> tuple[Item, Held]:
    flow = load(project).flow
    item = flow.find_folder(reference)
    return item, read_chosen_files(project, flow, item, wanted.partitions, wanted.version)


def _of_one(project: Project, reference: str, wanted: Choosing) -> tuple[Item, list[Entry]]:
    item, held = _held(project, reference, wanted)
    if len(held) > 1:
        problem = f"The files of {item.name} are read one partition at a time. Name one."
        raise Refused(problem, node=item.id, field="partitions")
    return item, next(iter(held.values()), [])


def _file(project: Project, reference: str, wanted: FileQuery) -> Entry:
    item, entries = _of_one(project, reference, wanted)
    if found := next((each for each in entries if each.path == wanted.path), None):
        return found
    raise NotFound(f'{item.name} has no file "{wanted.path}".', node=item.id, field="path")


class FilesView(APIView):
    @route("list_files", needs="viewer", query=FolderQuery, gives=FolderListing)
    def get(self, request: Request, key: str, item: str) -> Response:
        """A page of the subfolders and files at one place in a folder."""
        wanted = parameters(request, FolderQuery)
        _, entries = _of_one(find_project(key), item, wanted)
        page, total = listing(entries, wanted.under, wanted.search, wanted.span)
        size = sum(each.size for each in entries)
        return answer(FolderListing(entries=page, total=total, files=len(entries), size=size))

    @route("edit_files", needs="editor", takes=FolderEdit, gives=FolderEdited)
    def post(self, request: Request, key: str, item: str) -> Response:
        """Remove, move and put files in a folder that has no recipe, as one new version."""
        edit, author = body(request, FolderEdit), cast(User, request.user)
        return answer(edit_folder(find_project(key), item, edit, author))


class FilePreviewView(APIView):
    @route("preview_file", needs="viewer", query=FileQuery, gives=FilePreview)
    def get(self, request: Request, key: str, item: str) -> Response:
        """What kind of file it is and, of text, the first 100 kB."""
        project = find_project(key)
        entry = _file(project, item, parameters(request, FileQuery))
        return answer(preview_of(stored_path(project, entry), entry.size))


class FileContentView(FileView):
    @route(
        "get_file",
        needs="viewer",
        query=FileQuery,
        gives=bytes,
        status=(200, "application/octet-stream"),
    )
    def get(self, request: Request, key: str, item: str) -> StreamingHttpResponse:
        """One file of a folder, as an attachment."""
        project = find_project(key)
        entry = _file(project, item, parameters(request, FileQuery))
        name = entry.path.rpartition("/")[2]
        return download(stored_path(project, entry).open("rb"), name, entry.size)


class FilesZipView(FileView):
    @route(
        "zip_files",
        needs="viewer",
        query=SubfolderQuery,
        gives=bytes,
        status=(200, "application/octet-stream"),
    )
    def get(self, request: Request, key: str, item: str) -> StreamingHttpResponse:
        """A folder or one of its subfolders as a zip, with a subfolder for each partition."""
        project, wanted = find_project(key), parameters(request, SubfolderQuery)
        folder, held = _held(project, item, wanted)
        held = {p: [e for e in each if is_within(e.path, wanted.under)] for p, each in held.items()}
        entries = as_one_tree(folder, held)
        if wanted.under and not entries:
            raise NotFound(f'{folder.name} has no "{wanted.under}".', node=folder.id, field="under")
        name = wanted.under.rpartition("/")[2] or folder.name
        return download_stream(zip_of(project, entries), f"{name}.zip")


urlpatterns = [
    path("", FilesView.as_view()),
    path("preview/", FilePreviewView.as_view()),
    path("content/", FileContentView.as_view()),
    path("zip/", FilesZipView.as_view()),
]
