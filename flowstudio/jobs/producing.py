"""An activity's work: reading its inputs, running its recipe, and writing unpublished versions."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from flowstudio.core.entries import files_text
from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.planning.outdated import variable_values
from flowstudio.core.schema import difference, updated
from flowstudio.core.values import canonical
from flowstudio.engines.connections import borrow_cursor, open_cursor
from flowstudio.engines.folding import over
from flowstudio.engines.inference import (
    Compiled,
    compile_recipe,
    context_in,
    refreshed,
    warnings_of,
)
from flowstudio.engines.notes import findings
from flowstudio.engines.python import CodeRun, reading_back
from flowstudio.engines.queries import define_tables, write_parquet
from flowstudio.engines.spark.fitness import runs_on_spark
from flowstudio.engines.splitting import split
from flowstudio.jobs import schemas
from flowstudio.jobs.data_checks import check_outputs
from flowstudio.jobs.delivering import deliver
from flowstudio.jobs.inputs import Inputs, amount_of, rows_text
from flowstudio.jobs.models import Activity
from flowstudio.jobs.on_spark import SparkRun, on_spark
from flowstudio.jobs.watcher import Watcher
from flowstudio.projects import sources
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.folders.exporting import export_files
from flowstudio.projects.folders.reading import Held, located, read_folder
from flowstudio.projects.folders.writing import write_files
from flowstudio.projects.models import DataCheckRun
from flowstudio.projects.reading import Reading
from flowstudio.projects.version_writing import WrittenParts, writing_parts, writing_version
from flowstudio.recipes import settings_of
from flowstudio.recipes.export import ExportSettings
from flowstudio.recipes.python import PythonSettings
from flowstudio.recipes.score import ModelUse
from flowstudio.recipes.train import TrainSettings
from flowstudio.storage.folders import files_below


@dataclass
class Production:
    activity: Activity
    flow: Flow
    watcher: Watcher
    records: dict[str, BuildRecord] = field(default_factory=dict)
    """By output. Python code adds the variables that it reads."""
    written: dict[str, WrittenParts] = field(default_factory=dict)
    """By output. Unless it is redispatched, each has one new version."""
    found: dict[str, schemas.Found] = field(default_factory=dict)
    """By output: the schemas that publishing may have to declare."""
    checked: list[DataCheckRun] = field(default_factory=list)
    """The runs of its outputs' data checks."""

    @property
    def recipe(self) -> Recipe:
        return self.flow.recipes[self.activity.recipe]

    @property
    def redispatches(self) -> bool:
        return settings_of(self.recipe).redispatches()

    @property
    def rows(self) -> int | None:
        """Those written to datasets, if it has any."""
        return self._written_to("dataset")

    @property
    def files(self) -> int | None:
        """Those written to folders, if it has any."""
        return self._written_to("folder")

    def _written_to(self, kind: str) -> int | None:
        items = self.flow.items
        counts = [each.rows for key, each in self.written.items() if items[key].kind == kind]
        return sum(counts) if counts else None

    def produce(self, facts: StoredFacts) -> None:
        with closing(Inputs(self.activity, self.flow, facts, self.watcher)) as inputs:
            match settings := settings_of(self.recipe):
                case PythonSettings():
                    tables = {alias: each.query for alias, each in inputs.readings().items()}
                    self._run_code(facts, tables, settings)
                case ExportSettings():
                    self._export(facts, inputs.readings(), settings)
                case TrainSettings():
                    self._train(facts, inputs)
                case ModelUse():
                    self._apply_model(facts, inputs)
                case _ if runs_on_spark(self.flow, self.recipe):
                    self._run_on_spark(facts, inputs)
                case _:
                    self._run_query(facts, inputs)

    def discard(self) -> None:
        fresh = (file for each in self.written.values() for file in each.fresh)
        self.activity.job.project.store.discard(fresh)
        self.written = {}

    def _read_folder(self, facts: StoredFacts, item: Item) -> Held:
        held = read_folder(facts, self.flow, item, self.activity.reads[item.id])
        sizes = [each.size for entries in held.values() for each in entries]
        amount = files_text(len(sizes), sum(sizes))
        self.watcher.log(amount_of(item, self.activity.reads[item.id], amount))
        return held

    def _export(
        self, facts: StoredFacts, readings: dict[str, Reading], settings: ExportSettings
    ) -> None:
        project, partition, watcher = facts.project, self.activity.partition, self.watcher
        paths = settings.files(context_in(project.sandbox, self.flow, self.recipe, partition))
        files = {path: [(each, readings[each]) for each in names] for path, names in paths.items()}
        [item] = self.flow.outputs(self.recipe)
        watcher.stage(watcher.percent, 99)
        watcher.log(f"Writing {', '.join(files)}")
        where = (project, self.flow, item, partition)
        self._add_files(item, export_files(*where, settings.format, files, watcher.control))

    def _train(self, facts: StoredFacts, inputs: Inputs) -> None:
        from flowstudio.jobs import learning

        [item] = self.flow.outputs(self.recipe)
        self._add(item, learning.train(facts, self.flow, self.activity, inputs, self.watcher))

    def _apply_model(self, facts: StoredFacts, inputs: Inputs) -> None:
        from flowstudio.jobs import learning

        applying = learning.applied(facts, self.flow, self.activity, inputs, self.watcher)
        with applying as (cursor, outputs):
            self._write_all(facts, cursor, outputs, learning.SCORED_PERCENT)

    def _run_query(self, facts: StoredFacts, inputs: Inputs) -> None:
        try:
            self._compute(facts, inputs.tables())
        except DataError:
            if not inputs.folds or len(self.written) == len(self.activity.outputs):
                raise
            # It may also be the optimizer's: a cast moved ahead of the join that protects it.
            self.discard()
            self.watcher.log("The folded query failed, so its recipes run one by one")
            self._compute(facts, inputs.tables(stepwise=True))

    def _compute(self, facts: StoredFacts, tables: dict[str, str]) -> None:
        flow, sandbox, partition = self.flow, facts.project.sandbox, self.activity.partition
        refreshes = settings_of(self.recipe).has_runtime_schema()
        # These leave something on their cursor: views, a table, or the course of random numbers.
        seeds = "setseed" in canonical([self.recipe.settings, flow.settings.variables]).lower()
        opening = open_cursor if refreshes or self.redispatches or seeds else borrow_cursor
        with (
            opening(sandbox, flow.settings.timezone) as cursor,
            self.watcher.control.watching(cursor),
        ):
            if refreshes:
                define_tables(cursor, tables)
            recipe = refreshed(sandbox, flow, self.recipe, partition, cursor)
            outputs = compile_recipe(sandbox, flow, recipe, partition)
            if isinstance(outputs, Broken):
                raise Broken(outputs.message)
            notes = warnings_of(sandbox, flow, recipe, partition)
            for finding in findings(
                cursor, [n._replace(query=over(n.query, tables)) for n in notes]
            ):
                self.watcher.log(finding.message, "warning")
            self.watcher.log(f"Running {recipe.name}")
            by_item = {
                key: replace(each, query=over(each.query, tables))
                for key, each in zip(recipe.outputs, outputs, strict=True)
            }
            self._write_all(facts, cursor, by_item, self.watcher.percent)

    def _run_on_spark(self, facts: StoredFacts, inputs: Inputs) -> None:
        with on_spark(facts.project, self.flow, self.activity, inputs, self.watcher) as run:
            self._write_all(facts, run.cursor, run.outputs, self.watcher.percent, run)

    def _run_code(self, facts: StoredFacts, tables: dict[str, str], code: PythonSettings) -> None:
        flow, recipe, activity, watcher = self.flow, self.recipe, self.activity, self.watcher
        where = (activity.partition, tables, activity.outputs)
        folders = {
            each.alias: located(facts.project, self._read_folder(facts, item))
            for each in recipe.inputs
            if (item := flow.items[each.item]).kind != "dataset"
        }
        run = CodeRun(flow, recipe, code, *where, watcher.control, watcher.log, folders=folders)
        watcher.stage(watcher.percent, 90)
        watcher.control.report(0)
        watcher.log(f"Running {recipe.name}")
        try:
            with (
                run.written(facts.project.sandbox.spill) as files,
                sources.workspace(flow.settings.timezone, watcher.control) as work,
            ):
                outputs = {}
                for key, written in files.items():
                    if (item := flow.items[key]).kind == "dataset":
                        outputs[key] = reading_back(work.cursor, written)
                    else:
                        self._write_folder(facts, item, *written)
                self._write_all(facts, work.cursor, outputs, 90)
        finally:
            read = variable_values(flow.settings.variables, run.variables_read)
            for record in self.records.values():
                record["variables"] = record["variables"] | read

    def _write_folder(self, facts: StoredFacts, item: Item, directory: Path) -> None:
        files, check = files_below(item.name, directory), self.watcher.control.check
        self._add_files(
            item, write_files(facts.project, item, self.activity.partition, files, check)
        )

    def _add_files(self, item: Item, written: WrittenParts) -> None:
        self._add(item, written)
        [version] = written.new
        self.watcher.log(f"Wrote {files_text(version.rows, version.size or 0)} to {item.name}")

    def _add(self, item: Item, written: WrittenParts) -> None:
        self.written[item.id] = written
        for version in written.new:
            version.job, version.author = self.activity.job_id, self.activity.job.author

    def _write_all(
        self,
        facts: StoredFacts,
        cursor: DuckDBPyConnection,
        outputs: Mapping[str, Compiled],
        start: float,
        spark: SparkRun | None = None,
    ) -> None:
        activity = self.activity
        datasets = [key for key in activity.outputs if self.flow.items[key].kind == "dataset"]
        share = (99 - start) / max(len(datasets), 1)
        for key in datasets:
            schemas.check_fit(activity.job, self.recipe, self.flow.items[key], outputs[key].schema)
        as_written = []
        for index, key in enumerate(datasets):
            item, compiled = self.flow.items[key], outputs[key]
            self.watcher.stage(start + share * index, start + share * (index + 1))
            declared = item.but(columns=updated(item.columns, compiled.schema))
            if spark:
                written = spark.write(declared, compiled.query)
            else:
                written = self._write(facts, declared, cursor, compiled.query)
            self._add(item, written)
            as_written.append(declared)
            if schemas.is_open(self.recipe, item) or difference(
                item.columns or (), compiled.schema
            ):
                self.found[key] = schemas.Found(compiled.schema, empty=not written.rows)
        parts = {key: self.written[key] for key in datasets}
        if any(each.is_checked for each in as_written):
            flow = self.flow.with_nodes(as_written)
            self.checked = check_outputs(activity, flow, facts, parts, self.watcher)
        for version in (version for each in parts.values() for version in each.new):
            deliver(activity, self.flow, version, self.watcher)

    def _write(
        self, facts: StoredFacts, item: Item, cursor: DuckDBPyConnection, query: str
    ) -> WrittenParts:
        assert item.columns
        if not self.redispatches:
            writing = writing_version(facts.project, item, cursor, self.activity.partition)
            with writing as (version, target):
                write_parquet(cursor, query, target)
            self.watcher.log(f"Wrote {rows_text(version.rows)} to {item.name}")
            return WrittenParts(new=[version])
        before, check = facts.current(item), self.watcher.control.check
        parts = split(cursor, query, item.columns, item.dimensions)
        with writing_parts(facts.project, item, cursor, parts, before, check) as written:
            gone = len(before.keys() - {each.partition for each in parts})
            self.watcher.log(
                f"Split {rows_text(written.rows)} into the partitions of {item.name}: "
                f"{len(written.new):,} written, {len(written.kept):,} unchanged, {gone:,} removed"
            )
        return written
