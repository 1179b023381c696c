"""An activity whose query Spark runs. DuckDB binds the query, and measures what was written."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from django.conf import settings
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.quoting import quote_name
from flowstudio.core.values import digest
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.folding import over
from flowstudio.engines.inference import Compiled, compile_recipe, warnings_of
from flowstudio.engines.notes import ask
from flowstudio.engines.queries import write_parquet
from flowstudio.engines.spark.fitness import unfit, why_unfit
from flowstudio.engines.spark.running import Spark
from flowstudio.engines.spark.terms import Unfit
from flowstudio.engines.spark.translating import Translation, translate
from flowstudio.jobs.inputs import Inputs, rows_text
from flowstudio.jobs.models import Activity
from flowstudio.jobs.watcher import Watcher
from flowstudio.projects.models import Project
from flowstudio.projects.version_writing import WrittenParts, version_from
from flowstudio.recipes.base import Rows
from flowstudio.storage import passing
from flowstudio.storage.scratch import scratch_folder
from flowstudio.storage.store import Store


class Translator:
    """For queries over the store. DuckDB tells no plan of a file, so empty tables stand in."""

    def __init__(self, store: Store, cursor: DuckDBPyConnection) -> None:
        self._store, self._cursor = store, cursor
        self._files: dict[str, list[str]] = {}

    def of(self, query: str, *, whole: bool = True) -> Translation:
        query = self._store.with_scans(query, self._stand_in)
        return translate(self._cursor, query, self._files, whole=whole)

    def _stand_in(self, files: list[str]) -> str:
        if (name := f"/{digest(files)}") not in self._files:
            empty = f"{self._store.scan(files[:1])} LIMIT 0"
            ask(self._cursor, f"CREATE TEMP TABLE {quote_name(name)} AS {empty}")
            self._files[name] = [str(self._store.versions / each) for each in files]
        return f"SELECT * FROM {quote_name(name)}"


@dataclass
class SparkRun:
    project: Project
    partition: str
    watcher: Watcher
    cursor: DuckDBPyConnection
    translator: Translator
    spark: Spark
    outputs: dict[str, Compiled]
    """By item, with queries that define their own inputs."""

    def write(self, item: Item, query: str) -> WrittenParts:
        try:
            translation = self.translator.of(query)
        except Unfit as error:  # Such as a pattern that comes from the partition's value.
            raise unfit(str(error)) from None
        with scratch_folder(self.project.store.root / "spark", "writing-") as folder:
            paths = self.spark.write(
                translation, [c.name for c in item.columns or ()], folder / "rows"
            )
            with self.watcher.control.watching(self.cursor):
                where = (self.project, item, self.cursor, self.partition)
                version = version_from(*where, paths)
        self.watcher.log(f"Wrote {rows_text(version.rows)} to {item.name}")
        return WrittenParts(new=[version])

    def ask(self, query: str) -> Rows:
        try:
            return self.spark.ask(self.translator.of(query))
        except Unfit:
            with self.watcher.control.watching(self.cursor):
                return ask(self.cursor, query)


@contextmanager
def on_spark(
    project: Project, flow: Flow, activity: Activity, inputs: Inputs, watcher: Watcher
) -> Iterator[SparkRun]:
    recipe, sandbox, zone = flow.recipes[activity.recipe], project.sandbox, flow.settings.timezone
    compiled = why_unfit(sandbox, flow, recipe) or compile_recipe(
        sandbox, flow, recipe, activity.partition
    )
    if isinstance(compiled, Broken):
        raise Broken(compiled.message)
    with ExitStack() as stack:
        watcher.log(f"Running {recipe.name} on Spark")
        spark = Spark(settings.SPARK_URL, zone, sandbox.spill, watcher.control)
        stack.enter_context(closing(spark))
        cursor = stack.enter_context(open_cursor(sandbox, zone))
        translator, tables = Translator(project.store, cursor), inputs.tables()
        for alias, query in tables.items():
            try:
                translator.of(query, whole=False)
            except Unfit as error:
                watcher.log(f"DuckDB prepares {alias} on this worker: Spark cannot run {error}")
                file = passing.new_file(project.store)
                stack.callback(project.store.discard, [file])
                with watcher.control.watching(cursor):
                    write_parquet(cursor, query, project.store.versions / file)
                tables[alias] = project.store.scan([file])
        outputs = {
            key: replace(each, query=over(each.query, tables))
            for key, each in zip(recipe.outputs, compiled, strict=True)
        }
        run = SparkRun(project, activity.partition, watcher, cursor, translator, spark, outputs)
        for note in warnings_of(sandbox, flow, recipe, activity.partition):
            if text := note.say(run.ask(over(note.query, tables))):
                watcher.log(text, "warning")
        yield run
