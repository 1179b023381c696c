"""Routes that try something out, and change no Flow."""

from django.core.files.uploadedfile import UploadedFile
from pydantic import JsonValue
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.errors import Broken, NotFound, Refused, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Id, Input, Item, Recipe, new_id
from flowstudio.core.schema import Column, Difference, Schema, difference, updated
from flowstudio.core.sources import Source, Upload
from flowstudio.core.values import Value
from flowstudio.engines.inference import compile_recipe
from flowstudio.framework.api import Error, answer, body, route
from flowstudio.projects import sources
from flowstudio.projects.editing import checked
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.previews import first_rows
from flowstudio.projects.reading import flow_to_read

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


def _update(item: Item, found: Schema) -> SchemaUpdate | None:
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
    item: str | None = None
    """A dataset whose declared schema to compare with."""


class SourcePreview(Value):
    columns: tuple[Column, ...]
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
        found = sources.detect(project, draft.source, flow.settings.timezone)
        return answer(
            SourcePreview(
                columns=found.schema,
                found=dict(found.found),
                files=[file.name for file in sources.files_of(project, draft.source).files],
                warnings=found.warnings,
                update=_update(flow.find_dataset(draft.item), found.schema) if draft.item else None,
            )
        )


class RecipeDraft(Value):
    id: Id | None = None
    """The recipe that is being edited, or null for a new one."""
    type: str
    inputs: tuple[Input, ...]
    settings: dict[str, JsonValue]
    output: Id | None = None
    """For a new recipe: a dataset that it is to build, in place of a new one."""
    rows: bool = True
    """False checks the settings and the schema, and reads no data."""


class RecipePreview(Value):
    problem: Error | None = None
    """`refused` cannot be saved. `broken` can, but cannot run. `data_error` is about the rows."""
    columns: tuple[Column, ...] = ()
    updates: list[SchemaUpdate] = []
    rows: list[list[str | None]] = []
    sampled: bool = False
    """Whether only the beginning of the first input was read."""
    warnings: list[str] = []


def _with_draft(flow: Flow, draft: RecipeDraft) -> tuple[Flow, Recipe]:
    fields = {"type": draft.type, "inputs": draft.inputs, "settings": draft.settings}
    if draft.id is None:
        output, key = draft.output or new_id(), new_id()
        recipe = Recipe(kind="recipe", id=key, name=key, outputs=(output,), **fields)
        if draft.output is None:
            flow = flow.with_nodes([Item(kind="dataset", id=output, name=output)])
    elif draft.id in flow.recipes:
        recipe = flow.recipes[draft.id].but(**fields)
    else:
        raise NotFound("This recipe was deleted.", node=draft.id)
    try:
        return checked(flow.with_nodes([recipe]), flow), recipe
    except Refused as error:
        error.message = error.message.removeprefix(f"Recipe {recipe.name}: ")
        error.message = error.message.replace(f"Recipe {recipe.name}", "The recipe")
        raise


def _preview(project: Project, draft: RecipeDraft) -> RecipePreview:
    preview = RecipePreview()
    try:
        flow, recipe = _with_draft(flow_to_read(project), draft)
        outputs = compile_recipe(project.sandbox, flow, recipe)
        if isinstance(outputs, Broken):
            return preview.but(problem=Error.of(outputs))
        updates = map(_update, flow.outputs(recipe), (each.schema for each in outputs))
        preview = preview.but(columns=outputs[0].schema, updates=[*filter(None, updates)])
        if not draft.rows:
            return preview
        sample = first_rows(StoredFacts(project), flow, recipe, outputs[0])
        return preview.but(rows=sample.rows, sampled=sample.sampled, warnings=sample.warnings)
    except UserError as error:
        return preview.but(problem=Error.of(error))


class RecipePreviewView(APIView):
    @route("preview_recipe", takes=RecipeDraft, gives=RecipePreview)
    def post(self, request: Request, key: str) -> Response:
        """A draft's schema, how that differs from its outputs', and its first rows."""
        return answer(_preview(find_project(key), body(request, RecipeDraft)))
