"""Uploading files and trying a source out, which changes no Flow."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from pydantic import Field
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import DataError, Refused
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import Partitioning
from flowstudio.core.remedies import FileQuestion, MissingColumn
from flowstudio.core.schema import Column, Difference, Schema, difference, updated
from flowstudio.core.sources import Source, SqlSource, Upload
from flowstudio.core.values import Value, refusing_invalid
from flowstudio.framework.api import answer, body, route
from flowstudio.projects import sources
from flowstudio.projects.api.databases import trying
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.origins.database import DatabaseOrigin
from flowstudio.projects.origins.inquiry import SAMPLE_ROWS
from flowstudio.projects.source_previews import first_rows
from flowstudio.storage.readers import Detection, SourceFile, glancing
from flowstudio.storage.readers.names import missing_columns
from flowstudio.storage.readers.warnings import questions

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

    @route(
        "upload_file",
        needs="editor",
        takes={"multipart/form-data": _FILE},
        gives=Upload,
        status=201,
    )
    def post(self, request: Request, key: str) -> Response:
        """Store a file. Then list it among the `files` of a dataset's `upload` source."""
        store, file = find_project(key).store, request.FILES.get("file")
        if not isinstance(file, UploadedFile):
            raise Refused("Send the file as the multipart field `file`.", field="file")
        spooled = None
        if isinstance(file, TemporaryUploadedFile):
            file.flush()
            spooled = Path(file.temporary_file_path())
        return answer(
            Upload(id=store.save_upload(file.chunks(), spooled), name=file.name or "file"), 201
        )


class SourceDraft(Value):
    source: Source
    partitioning: Partitioning | None = None
    """For a source with a pattern. By default that of `item`."""
    item: str | None = None
    """A dataset whose declared schema to compare with."""
    columns: Schema | None = None
    """In place of that schema, to try aliases and optional columns before saving them."""
    rows: Annotated[int, Field(ge=0, le=1000)] = 0
    """How many rows to give."""
    rows_from: tuple[str, ...] = ()
    """The names of the files to take them from. By default the first files."""
    sample: bool = False
    """Whether to answer from the first rows where reading all would take long."""


class SourcePreview(Value):
    columns: tuple[Column, ...]
    """As the files have them, but under the names that `item` declares for them."""
    found: dict[str, str]
    """What was detected, by the name of the setting that overrides it."""
    files: list[str]
    sheets: tuple[str, ...]
    warnings: tuple[str, ...]
    questions: tuple[FileQuestion, ...]
    """Those of the warnings that a read setting answers."""
    missing: tuple[MissingColumn, ...]
    """The declared columns that a file lacks, and that are not optional."""
    rows: list[list[str | None]]
    sampled: bool
    """Then the other rows may change all of this, and there is no `update`."""
    update: SchemaUpdate | None


def _sample(
    project: Project, item: Item, files: Sequence[SourceFile], timezone: str
) -> Detection | None:
    """None where it saves no time, or fails: only the whole files tell what is wrong."""
    with suppress(DataError):
        many = len(files) > glancing.SAMPLE_FILES
        if many or any(
            glancing.can_be_shortened(file, sources.file_source(item)) for file in files
        ):
            return sources.detect(project, item, timezone, sample=True)
    return None


def _database_preview(
    origin: DatabaseOrigin, draft: SourceDraft, known: Item | None
) -> SourcePreview:
    inquiry, control, item = origin.inquiry, origin.occasion.control, origin.item
    found = inquiry.detect(control, SAMPLE_ROWS if draft.sample else None)
    declared = None if draft.sample else known and known.but(columns=item.columns)
    return SourcePreview(
        columns=found.schema,
        found=dict(found.found),
        files=[],
        sheets=(),
        warnings=found.warnings,
        questions=(),
        missing=missing_columns(found.headers, item.columns or ()),
        rows=inquiry.first_rows(control, found, draft.rows) if draft.rows else [],
        sampled=draft.sample,
        update=declared and schema_update(declared, sources.redetected(item, found)),
    )


class SourcePreviewView(APIView):
    @route("preview_source", needs="editor", takes=SourceDraft, gives=SourcePreview)
    def post(self, request: Request, key: str) -> Response:
        """Detect the schema of a source, and the format of its files."""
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
                schema=draft.columns or (known and known.columns),
            )
        if isinstance(item.source, SqlSource):
            # The probe has no say in columns and rows, and may name a dimension not yet saved.
            unprobed = item.but(source=item.source.but(probe=None))
            with trying(project, unprobed, flow.settings) as origin:
                return answer(_database_preview(origin, draft, known))
        timezone = flow.settings.timezone
        listings = sources.files_of(project, item).partitions
        files = {file: partition for partition, each in listings.items() for file in each.files}
        sample = _sample(project, item, [*files], timezone) if draft.sample else None
        found = sample or sources.detect(project, item, timezone)
        update = None
        if known and not sample:
            declared = known.but(columns=item.columns)
            update = schema_update(declared, sources.redetected(item, found))
        expected = sources.expected_in_files(item) if item.columns else ()
        wanted = (draft.rows, draft.rows_from)
        return answer(
            SourcePreview(
                columns=found.schema,
                found=dict(found.found),
                files=[file.name for file in files],
                sheets=found.sheets,
                warnings=found.warnings,
                questions=questions(found.warnings),
                missing=missing_columns(found.headers, expected),
                rows=first_rows(item, files, found, timezone, *wanted) if draft.rows else [],
                sampled=sample is not None,
                update=update,
            )
        )
