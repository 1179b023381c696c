"""Trying a Python recipe out. Unlike the other previews, this runs only when someone asks."""

from contextlib import closing
from pathlib import Path

from duckdb import DuckDBPyConnection
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.models import User
from flowstudio.core.errors import Broken, Forbidden, Refused, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.names import Name
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.reach import Reach
from flowstudio.core.schema import Column
from flowstudio.core.storable import legible
from flowstudio.core.values import Value
from flowstudio.engines.control import Control
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.notes import ask
from flowstudio.engines.printing import Level
from flowstudio.engines.python import CodeRun, reading_back
from flowstudio.engines.queries import text_rows
from flowstudio.framework.api import Error, answer, body, route
from flowstudio.projects import sources
from flowstudio.projects.api.recipe_drafts import RecipeDraft, target_to_try, with_draft
from flowstudio.projects.dependency_calls import LiveCalls
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.folders.reading import located, read_folder
from flowstudio.projects.models import Project, find_project
from flowstudio.projects.previews import ROWS, sample_tables
from flowstudio.projects.python_permission import check_draft
from flowstudio.projects.reading import flow_to_read
from flowstudio.recipes import settings_of
from flowstudio.recipes.python import PythonSettings
from flowstudio.storage.folders import files_below

SECONDS = 20


class PythonDraft(Value):
    recipe: RecipeDraft
    output_names: tuple[Name, ...] = ()
    """By position: the names of the outputs that are yet to be made."""


class PrintedLine(Value):
    level: Level
    text: str


class WrittenFile(Value):
    path: str
    size: int


class OutputSample(Value):
    columns: tuple[Column, ...] = ()
    rows: list[list[str | None]] = []
    """The first 100."""
    files: list[WrittenFile] | None = None
    """For a folder, in place of rows: the first 100."""
    total: int


class PythonPreview(Value):
    problem: Error | None = None
    outputs: list[OutputSample] = []
    printed: list[PrintedLine] = []
    """After an exception, its traceback is the last."""
    sampled: bool = False
    """Whether only the beginning of the first input was read."""
    warnings: list[str] = []


def _named(project: Project, user: User, draft: PythonDraft) -> tuple[Flow, Recipe]:
    stored = flow_to_read(project)
    flow, recipe = with_draft(stored, draft.recipe)
    check_draft(user, project.key, stored, flow)
    named = zip(flow.outputs(recipe), draft.output_names, strict=False)
    return flow.with_nodes(
        e.but(name=name) for e, name in named if e.id not in stored.items
    ), recipe


def _sample(cursor: DuckDBPyConnection, item: Item, written: list[Path]) -> OutputSample:
    if item.kind != "dataset":
        found = sorted(files_below(item.name, *written).items())
        files = [WrittenFile(path=path, size=file.stat().st_size) for path, file in found[:ROWS]]
        return OutputSample(files=files, total=len(found))
    read = reading_back(cursor, written)
    return OutputSample(
        columns=read.schema,
        rows=text_rows(cursor, read.query, ROWS),
        total=ask(cursor, f"SELECT count(*) FROM ({read.query})")[0][0],
    )


def _run(project: Project, user: User, draft: PythonDraft, calls: LiveCalls) -> PythonPreview:
    preview, printed = PythonPreview(), list[PrintedLine]()

    def log(text: str, level: Level) -> None:
        printed.append(PrintedLine(level=level, text=legible(text)))

    try:
        flow, recipe = _named(project, user, draft)
        if not isinstance(settings := settings_of(recipe), PythonSettings):
            raise Refused("This previews Python recipes only.", field="type")
        if isinstance(broken := compile_recipe(project.sandbox, flow, recipe), Broken):
            return preview.but(problem=Error.of(broken))
        facts = StoredFacts(project, calls=calls)
        reach, output, target = Reach(flow, facts, lambda _: True), flow.outputs(recipe)[0], WHOLE
        if output.dimensions:
            possible = sorted(reach.possible(output) or reach.incomplete.get(output.id, set()))
            target = target_to_try(reach, output, draft.recipe.partition, possible)
        tables, sampled, warnings = sample_tables(facts, reach, recipe, target)
        preview = preview.but(sampled=sampled, warnings=warnings)
        reads, control = reach.reads(recipe, [target])[target], Control()
        folders = {
            each.alias: located(project, read_folder(facts, flow, item, reads[item.id]))
            for each in recipe.inputs
            if (item := flow.items[each.item]).kind != "dataset"
        }
        where = (target, tables, recipe.outputs)
        run = CodeRun(flow, recipe, settings, *where, control, log, SECONDS, folders)
        with (
            run.written(project.sandbox.spill) as files,
            sources.workspace(flow.settings.timezone, control) as work,
        ):
            samples = [_sample(work.cursor, each, files[each.id]) for each in flow.outputs(recipe)]
        return preview.but(outputs=samples, printed=printed)
    except Forbidden:
        raise
    except UserError as error:
        return preview.but(problem=Error.of(error), printed=printed)


class PythonPreviewView(APIView):
    @route("preview_python", needs="editor", takes=PythonDraft, gives=PythonPreview)
    def post(self, request: Request, key: str) -> Response:
        """Run a draft's code on a sample, for at most 20 seconds. Nothing is published."""
        with closing(LiveCalls()) as calls:
            draft = body(request, PythonDraft)
            return answer(_run(find_project(key), user_of(request), draft, calls))
