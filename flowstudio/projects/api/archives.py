"""Exporting, importing and duplicating a whole project."""

from collections.abc import Iterator
from typing import IO, cast

from django.core.files.uploadedfile import UploadedFile
from django.http import StreamingHttpResponse
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.core.errors import Refused
from flowstudio.core.values import Value, refusing_invalid
from flowstudio.framework.api import answer, body, parameters, route
from flowstudio.framework.downloads import FileView, download_stream
from flowstudio.projects.archives.arriving import (
    DuplicateOptions,
    ImportOptions,
    ProjectCopy,
    duplicate_project,
    import_project,
)
from flowstudio.projects.archives.packing import file_name, packable, packed
from flowstudio.projects.models import Project, find_project

_FORM = {
    "type": "object",
    "properties": {
        "file": {"type": "string", "format": "binary"},
        **ImportOptions.model_json_schema()["properties"],
    },
    "required": ["file"],
}


class ArchiveQuery(Value):
    data: bool = True
    """When false, the Flow alone."""


class ArchiveSize(Value):
    files: int
    size: int
    """Before compression."""


def _archive(project: Project, data: bool) -> Iterator[bytes]:
    with packable(project, data) as snapshot:
        yield b""
        yield from packed(snapshot, project.store)


class ArchiveView(FileView):
    @route(
        "export_project",
        needs="viewer",
        query=ArchiveQuery,
        gives=bytes,
        status=(200, "application/octet-stream"),
    )
    def get(self, request: Request, key: str) -> StreamingHttpResponse:
        """The whole project as it is now, as an archive."""
        chunks = _archive(find_project(key), parameters(request, ArchiveQuery).data)
        next(chunks)  # The snapshot is taken while an error can still be the answer.
        return download_stream(chunks, file_name(key))


class ArchiveSizeView(APIView):
    @route("get_archive_size", needs="viewer", gives=ArchiveSize)
    def get(self, request: Request, key: str) -> Response:
        """How much data an archive would hold, or why there can be none with data."""
        with packable(find_project(key), data=True) as snapshot:
            return answer(ArchiveSize(files=len(snapshot.files), size=sum(snapshot.files.values())))


class ImportView(APIView):
    parser_classes = [MultiPartParser]

    @route(
        "import_project",
        needs="account",
        takes={"multipart/form-data": _FORM},
        gives=ProjectCopy,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """Make a new project from an archive, with its writes to tables turned off."""
        file = request.FILES.get("file")
        if not isinstance(file, UploadedFile):
            raise Refused("Send the archive as the multipart field `file`.", field="file")
        with refusing_invalid():
            options = ImportOptions.model_validate(request.POST.dict())
        archive, called = cast(IO[bytes], file.file), file.name or "The file"
        return answer(import_project(archive, called, options, user_of(request)), 201)


class DuplicateView(APIView):
    @route(
        "duplicate_project", needs="viewer", takes=DuplicateOptions, gives=ProjectCopy, status=201
    )
    def post(self, request: Request, key: str) -> Response:
        """Make an independent copy of a project, with its writes to tables turned off."""
        project, options = find_project(key), body(request, DuplicateOptions)
        return answer(duplicate_project(project, options, user_of(request)), 201)
