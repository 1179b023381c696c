"""Running one activity, from the claim to the published version."""

import logging
import time
from dataclasses import dataclass, field
from functools import partial

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection

from flowstudio.core.errors import Broken, DataError, Interrupted, NotFound, UserError
from flowstudio.core.limits import is_disk_full, no_room
from flowstudio.core.nodes import Item
from flowstudio.core.planning.columns import settings_digest, why_skipped
from flowstudio.core.planning.data_checks import grounds
from flowstudio.core.planning.facts import BuildRecord, ColumnRecord
from flowstudio.core.planning.folded_judging import judge_of
from flowstudio.core.planning.outdated import Judge
from flowstudio.framework.database import is_outage
from flowstudio.jobs import schemas, transitions
from flowstudio.jobs.continuing import continue_jobs
from flowstudio.jobs.models import Activity, Job, State
from flowstudio.jobs.outages import patiently
from flowstudio.jobs.producing import Production
from flowstudio.jobs.snapshots import flow_of, forget_flows, judges_now
from flowstudio.jobs.watcher import Lookout, Watcher, shutting_down, storable
from flowstudio.projects import versions
from flowstudio.projects.data_checks.keeping import DataCheckFailed, make_current
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project

logger = logging.getLogger(__name__)

_UP_TO_DATE = "Already up to date: nothing that it reads has changed since its last build"
_THE_SAME = "What it reads came out the same as before"
TURN_SECONDS = 0.25
"""For this long a worker may go from one activity of a job to the next, without the broker."""
MAX_ATTEMPTS = 10
"""An outage costs an activity no lease. This ends one that brings the outage about itself."""


def run_activity(number: int) -> Activity | None:
    """Runs it, and others of its job while the turn lasts. Gives the last, whatever the outcome."""
    activity, turn_end = None, time.monotonic() + TURN_SECONDS
    try:
        following = patiently(lambda: transitions.claim(number))
        with Lookout() as lookout:
            while following:
                activity = following
                run = _Run(activity, flow_of(activity.job), Watcher(activity))
                following = run.run(lookout, turn_end)
        if activity and activity.job.deferred:
            continue_jobs(activity.job_id)
    except (NotFound, ObjectDoesNotExist):
        # Its project was deleted meanwhile, and this run may have written into the store since.
        if activity and not Project.objects.filter(pk=activity.job.project_id).exists():
            activity.job.project.store.remove()
        return None
    return activity


@dataclass
class _Run(Production):
    adopted: list[Item] = field(default_factory=list)
    """Outputs that another job has built meanwhile, with the schemas that it gave them."""
    columns: dict[str, ColumnRecord] = field(default_factory=dict)
    """By output, for the records that are published. Any change may mend a failure."""
    renewed: dict[str, tuple[BuildRecord, BuildRecord]] = field(default_factory=dict)
    """By output: the record that a skip found, and the one that it leaves."""
    refused_on: str | None = None
    """If a data check failed: what the checks went by. The failure lapses when that changes."""

    def run(self, lookout: Lookout, turn_end: float) -> Activity | None:
        """Gives the next activity, if it has claimed one."""
        try:
            with lookout.keeping(self.watcher):
                state, message = self._work()
        except Interrupted:
            self._hand_back("Its worker was stopped")
            return None
        except Exception as error:
            if is_outage(error):
                self._cut_off(error)
                return None
            state, message = self._fail(error)
        go_on = time.monotonic() < turn_end and not shutting_down.is_set()
        try:
            return self._finish(state, message, go_on=go_on)
        except transitions.Unconfirmed as doubt:
            connection.close()
            if doubt.intended and patiently(lambda: transitions.took_effect(self.activity)):
                return doubt.intended.following
            forget_flows()
            self._cut_off(doubt.__cause__)
            return None

    def _finish(self, state: State, message: str, *, go_on: bool = False) -> Activity | None:
        publish = partial(self._end, state=state, message=message)
        finished = patiently(lambda: transitions.finish(self.activity, publish, go_on=go_on))
        if not finished.held:
            self.discard()
        return finished.following

    def _hand_back(self, why: str) -> None:
        self.discard()
        patiently(lambda: transitions.hand_back(self.activity, why))

    def _cut_off(self, error: BaseException | None) -> None:
        connection.close()
        if self.activity.attempt < MAX_ATTEMPTS:
            self._hand_back("The studio's database did not answer")
        else:
            message = f"After {MAX_ATTEMPTS} tries, the studio's database still says: {error}"
            self._finish(*self._fail(DataError(message)))

    def _work(self) -> tuple[State, str]:
        activity = self.activity
        facts, judges = judges_now(activity, self.watcher.control)
        self.records = {key: judge.record(activity.reads) for key, judge in judges.items()}
        if activity.reason != "forced" and (message := self._why_skipped(facts, judges)):
            self.watcher.log(message)
            return State.SKIPPED, message
        try:
            self.produce(facts)
        except DataCheckFailed:
            self.refused_on = grounds(self.flow, facts, self.recipe)
            raise
        self.columns = {
            key: judge.columns(activity.partition, activity.reads) for key, judge in judges.items()
        }
        return State.DONE, ""

    def _why_skipped(self, facts: StoredFacts, judges: dict[str, Judge]) -> str | None:
        partition, reads = self.activity.partition, self.activity.reads
        flow = schemas.as_declared_now(facts.project, self.flow, self.recipe)
        if flow is not self.flow:
            judges = {key: judge_of(flow, facts, flow.items[key]) for key in judges}
        if any(judge.why(partition, reads, {}) for judge in judges.values()):
            return None
        self.adopted = [flow.items[key] for key in judges if flow is not self.flow]
        said = []
        for key, judge in judges.items():
            then = judge.last(partition)
            assert then
            now = judge.record(reads, then)
            now["columns"] = judge.columns(partition, reads)
            if now != then:
                self.renewed[key] = (then, now)
                said.append(why_skipped(flow, then, now))
                for fold, each in now.get("folded", {}).items():
                    if text := why_skipped(flow, then["folded"][fold], each):
                        said.append(f"{text} (through the virtual dataset {flow.items[fold].name})")
        otherwise = _THE_SAME if self.activity.reason == "upstream_rebuilt" else _UP_TO_DATE
        return storable(next(filter(None, said), otherwise))

    def _fail(self, error: Exception) -> tuple[State, str]:
        self.discard()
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
            "rows": self.rows if state == State.DONE else None,
            "files": self.files if state == State.DONE else None,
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
        if state == State.DONE:
            make_current(locked, self.checked)
        for key, record in self.records.items():
            item = self.flow.items[key]
            if state == State.DONE:
                record["columns"] = self.columns[key]
            if state == State.FAILED:
                versions.note_failure(
                    locked, item, partition, job, message, record, self.refused_on
                )
            elif state == State.SKIPPED:
                versions.forget_failure(locked, item, partition)
                if key in self.renewed:
                    versions.renew_record(locked, item, partition, *self.renewed[key])
            elif self.redispatches:
                versions.publish_parts(locked, item, self.written[key], record)
            else:
                versions.publish(locked, item, self.written[key].new[0], record)

    def _explain(self, error: Exception) -> str:
        if isinstance(error, UserError):
            return error.message
        if is_disk_full(error):
            return no_room("the result").message
        if isinstance(error, OSError):
            return f"Cannot use the store: {error}"
        logger.exception("%s crashed", self.activity)
        return f"Flow Studio has a bug here ({type(error).__name__}: {error}). Its log has more."
