"""Running one activity, from the claim to the published version."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.core.exceptions import ObjectDoesNotExist
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken, Interrupted, NotFound, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions.specs import listed
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.planning.outdated import Judge, settings_digest, variable_values
from flowstudio.core.schema import difference, updated
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.inference import Compiled, compile_recipe, notes_of, refreshed
from flowstudio.engines.notes import findings
from flowstudio.engines.python import CodeRun, reading_back
from flowstudio.engines.queries import define_tables, write_parquet
from flowstudio.engines.splitting import split
from flowstudio.jobs import schemas, transitions
from flowstudio.jobs.continuing import continue_jobs
from flowstudio.jobs.delivering import deliver
from flowstudio.jobs.models import Activity, Job, State
from flowstudio.jobs.snapshots import flow_of, judges_now
from flowstudio.jobs.watcher import Watcher, storable
from flowstudio.projects import sources, versions
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project
from flowstudio.projects.reading import read_dataset
from flowstudio.projects.versions import WrittenParts
from flowstudio.recipes import settings_of
from flowstudio.recipes.python import PythonSettings

logger = logging.getLogger(__name__)


def run_activity(number: int) -> Activity | None:
    """Gives the activity if this call ran it, whatever the outcome."""
    activity = None
    try:
        if activity := transitions.claim(number):
            _Run(activity, flow_of(activity.job), Watcher(activity)).run()
            if activity.job.deferred:
                continue_jobs(activity.job_id)
    except (NotFound, ObjectDoesNotExist):
        # Its project was deleted meanwhile, and this run may have written into the store since.
        if activity and not Project.objects.filter(pk=activity.job.project_id).exists():
            activity.job.project.store.remove()
        return None
    return activity


@dataclass
class _Run:
    activity: Activity
    flow: Flow
    watcher: Watcher
    records: dict[str, BuildRecord] = field(default_factory=dict)
    written: dict[str, WrittenParts] = field(default_factory=dict)
    """By output. Unless it is redispatched, each has one new version."""
    found: dict[str, schemas.Found] = field(default_factory=dict)
    """By output: the schemas that publishing may have to declare."""
    adopted: list[Item] = field(default_factory=list)
    """Outputs that another job has built meanwhile, with the schemas that it gave them."""

    @property
    def recipe(self) -> Recipe:
        return self.flow.recipes[self.activity.recipe]

    def run(self) -> None:
        try:
            with self.watcher:
                state, message = self._work()
        except Interrupted:
            self._discard()
            transitions.hand_back(self.activity)
            return
        except Exception as error:
            state, message = self._fail(error)
        if not transitions.finish(self.activity, lambda job: self._end(job, state, message)):
            self._discard()

    def _work(self) -> tuple[State, str]:
        activity = self.activity
        facts, judges = judges_now(activity, self.watcher.control)
        self.records = {key: judge.record(activity.reads) for key, judge in judges.items()}
        if activity.reason != "forced" and self._is_up_to_date(facts, judges):
            message = "Already up to date: nothing that it reads has changed since its last build"
            self.watcher.log(message)
            return State.SKIPPED, message
        tables = self._read_inputs(facts)
        if isinstance(settings := settings_of(self.recipe), PythonSettings):
            self._run_code(facts, tables, settings)
        else:
            self._compute(facts, tables)
        return State.DONE, ""

    def _is_up_to_date(self, facts: StoredFacts, judges: dict[str, Judge]) -> bool:
        partition, reads = self.activity.partition, self.activity.reads
        flow = schemas.as_declared_now(facts.project, self.flow, self.recipe)
        if flow is not self.flow:
            judges = {key: Judge(flow, facts, flow.items[key]) for key in judges}
        if any(judge.why(partition, reads, {}) for judge in judges.values()):
            return False
        self.adopted = [flow.items[key] for key in judges if flow is not self.flow]
        return True

    def _read_inputs(self, facts: StoredFacts) -> dict[str, str]:
        inputs, tables = self.recipe.inputs, {}
        for index, each in enumerate(inputs):
            item = self.flow.items[each.item]
            if item.source:
                self.watcher.stage(40 * index / len(inputs), 40 * (index + 1) / len(inputs))
                self.watcher.log(f"Reading the files of {item.name}")
            partitions = self.activity.reads[item.id]
            reading = read_dataset(facts, self.flow, item, partitions)
            which = (
                f" in {listed(partitions, item.dimensions)}"
                if item.dimensions and partitions
                else ""
            )
            self.watcher.log(f"{item.name} has {_count(reading.rows)}{which}")
            for warning in reading.warnings:
                self.watcher.log(warning, "warning")
            tables[each.alias] = reading.query
        return tables

    def _compute(self, facts: StoredFacts, tables: dict[str, str]) -> None:
        flow, sandbox, partition = self.flow, facts.project.sandbox, self.activity.partition
        with (
            open_cursor(sandbox, flow.settings.timezone) as cursor,
            self.watcher.control.watching(cursor),
        ):
            define_tables(cursor, tables)
            recipe = refreshed(sandbox, flow, self.recipe, partition, cursor)
            outputs = compile_recipe(sandbox, flow, recipe, partition)
            if isinstance(outputs, Broken):
                raise Broken(outputs.message)
            notes = notes_of(sandbox, flow, recipe, partition)
            for finding in findings(cursor, (each for each in notes if each.level == "warning")):
                self.watcher.log(finding.text, "warning")
            self.watcher.log(f"Running {recipe.name}")
            by_item = dict(zip(recipe.outputs, outputs, strict=True))
            self._write_all(facts, cursor, by_item, self.watcher.percent)

    def _run_code(self, facts: StoredFacts, tables: dict[str, str], code: PythonSettings) -> None:
        flow, recipe, activity, watcher = self.flow, self.recipe, self.activity, self.watcher
        where = (activity.partition, tables, activity.outputs)
        run = CodeRun(flow, recipe, code, *where, watcher.control, watcher.log)
        watcher.stage(watcher.percent, 90)
        watcher.control.report(0)
        watcher.log(f"Running {recipe.name}")
        try:
            with (
                run.written(facts.project.sandbox.spill) as files,
                sources.workspace(flow.settings.timezone, watcher.control) as work,
            ):
                outputs = {key: reading_back(work.cursor, each) for key, each in files.items()}
                self._write_all(facts, work.cursor, outputs, 90)
        finally:
            read = variable_values(flow.settings.variables, run.variables_read)
            for record in self.records.values():
                record["variables"] = record["variables"] | read

    def _write_all(
        self,
        facts: StoredFacts,
        cursor: DuckDBPyConnection,
        outputs: Mapping[str, Compiled],
        start: float,
    ) -> None:
        activity = self.activity
        share = (99 - start) / len(activity.outputs)
        for key in activity.outputs:
            schemas.check_fit(activity.job, self.recipe, self.flow.items[key], outputs[key].schema)
        for index, key in enumerate(activity.outputs):
            item, compiled = self.flow.items[key], outputs[key]
            self.watcher.stage(start + share * index, start + share * (index + 1))
            declared = item.but(columns=updated(item.columns, compiled.schema))
            written = self._write(facts, declared, cursor, compiled.query)
            self.written[key] = written
            for version in written.new:
                version.job, version.author = activity.job_id, activity.job.author
                deliver(activity, self.flow, version, self.watcher)
            if schemas.is_open(self.recipe, item) or difference(
                item.columns or (), compiled.schema
            ):
                self.found[key] = schemas.Found(compiled.schema, empty=not written.rows)

    def _redispatches(self) -> bool:
        return settings_of(self.recipe).redispatches()

    def _write(
        self, facts: StoredFacts, item: Item, cursor: DuckDBPyConnection, query: str
    ) -> WrittenParts:
        assert item.columns
        if not self._redispatches():
            writing = versions.writing_version(facts.project, item, cursor, self.activity.partition)
            with writing as (version, target):
                write_parquet(cursor, query, target)
            self.watcher.log(f"Wrote {_count(version.rows)} to {item.name}")
            return WrittenParts(new=[version])
        before, check = facts.current(item), self.watcher.control.check
        parts = split(cursor, query, item.columns, item.dimensions)
        with versions.writing_parts(facts.project, item, cursor, parts, before, check) as written:
            gone = len(before.keys() - {each.partition for each in parts})
            self.watcher.log(
                f"Split {_count(written.rows)} into the partitions of {item.name}: "
                f"{len(written.new):,} written, {len(written.kept):,} unchanged, {gone:,} removed"
            )
        return written

    def _fail(self, error: Exception) -> tuple[State, str]:
        self._discard()
        message = storable(self._explain(error))
        self.watcher.log(message, "error", error.remedy if isinstance(error, UserError) else None)
        return State.FAILED, message

    def _end(self, job: Job, state: State, message: str) -> tuple[State, dict[str, object]]:
        if state == State.SKIPPED:
            schemas.adopt(job, self.adopted)
        elif state == State.DONE and self.found:
            try:
                message = self._settle(job)
            except Broken as error:
                state, message = self._fail(error)
        self._publish(job.project, state, message)
        return state, {
            "message": message,
            "log": self.watcher.lines,
            "percent": 100 if state == State.DONE else None,
            "rows": sum(w.rows for w in self.written.values()) if state == State.DONE else None,
        }

    def _settle(self, job: Job) -> str:
        settled = schemas.settle(job, self.activity, self.found)
        for key, item in settled.items.items():
            record = self.records[key]
            record["settings"] = record["settings"] | {key: settings_digest(item)}
        for each in settled.news:
            self.watcher.log(each)
        return storable(" ".join(settled.news))

    def _publish(self, locked: Project, state: State, message: str) -> None:
        partition, job = self.activity.partition, self.activity.job_id
        for key, record in self.records.items():
            item = self.flow.items[key]
            if state == State.FAILED:
                versions.note_failure(locked, item, partition, job, message, record)
            elif state == State.SKIPPED:
                versions.forget_failure(locked, item, partition)
            elif self._redispatches():
                versions.publish_parts(locked, item, self.written[key], record)
            else:
                versions.publish(locked, item, self.written[key].new[0], record)

    def _discard(self) -> None:
        new = (version for each in self.written.values() for version in each.new)
        self.activity.job.project.store.discard(file for each in new for file in each.files)
        self.written = {}

    def _explain(self, error: Exception) -> str:
        if isinstance(error, UserError):
            return error.message
        if isinstance(error, OSError):
            return f"Cannot use the store: {error}"
        logger.exception("%s crashed", self.activity)
        return f"Flow Studio has a bug here ({type(error).__name__}: {error}). Its log has more."


def _count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"
