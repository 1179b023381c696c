"""Uploading files and trying a source out, which changes no Flow."""

from django.core.files.uploadedfile import UploadedFile
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import Partitioning
from flowstudio.core.schema import Column, Difference, Schema, difference, updated
from flowstudio.core.sources import Source, Upload
from flowstudio.core.values import Value, refusing_invalid
from flowstudio.framework.api import answer, body, route
from flowstudio.projects import sources
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project

_FILE = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


class SchemaUpdate(Value):
    """To accept it, set the dataset's `schema` to `columns`."""

    item: str
    difference: Difference
    columns: tuple[Column, ...]


def schema_update(item: Item, found: Schema) -> SchemaUpdate | None:
    if item.columns is None or (change := difference(item.columns, found)) is None:
        return None
    return SchemaUpdate(item=item.id, difference=change, columns=updated(item.columns, found))


class UploadsView(APIView):
    parser_classes = [MultiPartParser]

    @route("upload", takes={"multipart/form-data": _FILE}, gives=Upload, status=201)
    def post(self, request: Request, key: str) -> Response:
        """Store a file. Then list it among the `files` of a dataset's `upload` source."""
        store, file = find_project(key).store, request.FILES.get("file")
        if not isinstance(file, UploadedFile):
            raise Refused("Send the file as the multipart field `file`.", field="file")
        return answer(Upload(id=store.save_upload(file.chunks()), name=file.name or "file"), 201)


class SourceDraft(Value):
    source: Source
    partitioning: Partitioning | None = None
    """For a source with a pattern. By default that of `item`."""
    item: str | None = None
    """A dataset whose declared schema to compare with."""


class SourcePreview(Value):
    columns: tuple[Column, ...]
    """As the files have them, but under the names that `item` declares for them."""
    found: dict[str, str]
    """What was detected, by the name of the setting that overrides it."""
    files: list[str]
    warnings: tuple[str, ...]
    update: SchemaUpdate | None


class SourcePreviewView(APIView):
    @route("preview_source", takes=SourceDraft, gives=SourcePreview)
    def post(self, request: Request, key: str) -> Response:
        """Detect the format and schema of a source's files."""
        project, draft = find_project(key), body(request, SourceDraft)
        flow = load(project).flow
        known = flow.find_dataset(draft.item) if draft.item else None
        partitioning = draft.partitioning or (known and known.partitioning)
        with refusing_invalid():
            item = Item(
                kind="dataset",
                id="draft",
                name="draft",
                source=draft.source,
                partitioning=partitioning,
                schema=known and known.columns,
            )
        timezone = flow.settings.timezone
        found = sources.detect(project, item, timezone)
        listings = sources.files_of(project, item).partitions.values()
        return answer(
            SourcePreview(
                columns=found.schema,
                found=dict(found.found),
                files=[file.name for each in listings for file in each.files],
                warnings=found.warnings,
                update=known and schema_update(known, sources.redetected(project, item, timezone)),
            )
        )
