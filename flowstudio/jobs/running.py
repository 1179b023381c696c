"""Running one activity, from the claim to the published version."""

import logging
from dataclasses import dataclass, field

from django.core.exceptions import ObjectDoesNotExist

from flowstudio.core.errors import Broken, Interrupted, NotFound, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.facts import BuildRecord
from flowstudio.core.planning.outdated import what_changed
from flowstudio.core.schema import difference
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.queries import define_tables, write_parquet
from flowstudio.jobs import transitions
from flowstudio.jobs.models import Activity, State
from flowstudio.jobs.snapshots import flow_of, records_now
from flowstudio.jobs.watcher import Watcher, storable
from flowstudio.projects import versions
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, Version
from flowstudio.projects.reading import read_dataset

logger = logging.getLogger(__name__)


def run_activity(number: int) -> Activity | None:
    """Gives the activity if this call ran it, whatever the outcome."""
    activity = None
    try:
        if activity := transitions.claim(number):
            _Run(activity, flow_of(activity.job), Watcher(activity)).run()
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
    records: dict[Slice, BuildRecord] = field(default_factory=dict)
    written: list[Version] = field(default_factory=list)

    def run(self) -> None:
        try:
            with self.watcher:
                state, message = self._work()
        except Interrupted:
            self._discard()
            transitions.hand_back(self.activity)
            return
        except Exception as error:
            self._discard()
            state, message = State.FAILED, storable(self._explain(error))
            self.watcher.log(message, "error")
        finished = transitions.finish(
            self.activity,
            state,
            lambda locked: self._publish(locked, state, message),
            message=message,
            log=self.watcher.lines,
            percent=100 if state == State.DONE else None,
            rows=sum(each.rows for each in self.written) if state == State.DONE else None,
        )
        if not finished:
            self._discard()

    def _work(self) -> tuple[State, str]:
        facts, self.records = records_now(self.activity)
        if self.activity.reason != "forced" and all(self._current(facts, t) for t in self.records):
            message = "Already up to date: nothing that it reads has changed since its last build"
            self.watcher.log(message)
            return State.SKIPPED, message
        self._compute(facts, self._read_inputs(facts))
        return State.DONE, ""

    def _current(self, facts: StoredFacts, target: Slice) -> bool:
        stored = facts.stored(target)
        return stored is not None and not what_changed(
            self.flow, stored.record, self.records[target]
        )

    def _read_inputs(self, facts: StoredFacts) -> dict[str, str]:
        inputs, tables = self.flow.recipes[self.activity.recipe].inputs, {}
        for index, each in enumerate(inputs):
            item = self.flow.items[each.item]
            if item.source:
                self.watcher.stage(40 * index / len(inputs), 40 * (index + 1) / len(inputs))
                self.watcher.log(f"Reading the files of {item.name}")
            reading = read_dataset(facts, self.flow, item, self.watcher.control)
            self.watcher.log(f"{item.name} has {_count(reading.rows)}")
            for warning in reading.warnings:
                self.watcher.log(warning, "warning")
            tables[each.alias] = reading.query
        return tables

    def _compute(self, facts: StoredFacts, tables: dict[str, str]) -> None:
        activity, flow, project = self.activity, self.flow, facts.project
        recipe = flow.recipes[activity.recipe]
        outputs = compile_recipe(project.sandbox, flow, recipe)
        if isinstance(outputs, Broken):
            raise Broken(outputs.message)
        start = self.watcher.percent
        share = (99 - start) / len(activity.outputs)
        with (
            open_cursor(project.sandbox, flow.settings.timezone) as cursor,
            self.watcher.control.watching(cursor),
        ):
            define_tables(cursor, tables)
            for index, key in enumerate(activity.outputs):
                item, compiled = flow.items[key], outputs[recipe.outputs.index(key)]
                if found := difference(item.columns or (), compiled.schema):
                    raise Broken(f"It no longer matches the schema of {item.name}: it {found}.")
                self.watcher.stage(start + share * index, start + share * (index + 1))
                self.watcher.log(f"Running {recipe.name}")
                writing = versions.writing_version(project, item, cursor, activity.partition)
                with writing as (version, target):
                    write_parquet(cursor, compiled.query, target)
                version.job, version.author = activity.job_id, activity.job.author
                self.written.append(version)
                self.watcher.log(f"Wrote {_count(version.rows)} to {item.name}")

    def _publish(self, locked: Project, state: State, message: str) -> None:
        for version in self.written:
            versions.publish(locked, version, self.records[Slice(version.item, version.partition)])
        for target, record in self.records.items():
            if state == State.FAILED:
                versions.note_failure(locked, target, self.activity.job_id, message, record)
            elif state == State.SKIPPED:
                versions.forget_failure(locked, target)

    def _discard(self) -> None:
        self.activity.job.project.store.discard(f for each in self.written for f in each.files)
        self.written = []

    def _explain(self, error: Exception) -> str:
        if isinstance(error, UserError):
            return error.message
        if isinstance(error, OSError):
            return f"Cannot use the store: {error}"
        logger.exception("%s crashed", self.activity)
        return f"Flow Studio has a bug here ({type(error).__name__}: {error}). Its log has more."


def _count(rows: int) -> str:
    return "1 row" if rows == 1 else f"{rows:,} rows"
