"""Jobs and activities as the API, the websocket and `build --json` tell them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from flowstudio.core.data_checks import Level
from flowstudio.core.flow import Flow
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.facts import Reads
from flowstudio.core.planning.folding import folded_into
from flowstudio.core.planning.outdated import Reason
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.remedies import Remedy
from flowstudio.core.values import Value
from flowstudio.jobs.models import Activity, Job
from flowstudio.jobs.runners import lacks_worker
from flowstudio.jobs.snapshots import flow_of


class DataCheckLink(Value):
    """Leads to a failed data check, and the rows that break it."""

    item: str
    run: int
    position: int
    level: Level


class LogLine(Value):
    at: datetime
    level: Literal["info", "warning", "error"]
    text: str
    remedy: Remedy | None = None
    data_check: DataCheckLink | None = None


class ActivityReport(Value):
    position: int
    recipe: str
    recipe_id: str
    outputs: list[str]
    output_ids: list[str]
    partition: str | None
    inputs: dict[str, list[str] | None]
    """The partitions that it reads of each input, or null for an unpartitioned one."""
    folded: list[str] = []
    """The virtual datasets whose recipes are part of its query, the earliest first."""
    reason: Reason
    explanation: str
    state: Literal[
        "planned", "waiting", "queued", "running", "done", "skipped", "failed", "blocked", "aborted"
    ] = "planned"
    message: str = ""
    remedy: Remedy | None = None
    """If it failed on a source's files: what would mend that."""
    warnings: list[str] = []
    data_checks: list[DataCheckLink] = []
    """Those that failed."""
    percent: int | None = None
    rows: int | None = None
    files: int | None = None
    """How many it wrote to folders, as `rows` counts what it wrote to datasets."""
    started_at: datetime | None = None
    finished_at: datetime | None = None


class StartingRun(Value):
    """The run of a scenario that started a job."""

    id: int
    scenario: str
    scenario_id: str


class JobSummary(Value):
    id: int
    title: str
    state: Literal["queued", "running", "done", "failed", "aborted"]
    message: str
    request: BuildRequest
    author: str | None
    """Null for the command line, and for a scenario that nobody started by hand."""
    scenario_run: StartingRun | None
    retry_of: int | None
    total: int
    ended: int
    deferred: bool
    """Whether more activities will be planned, once a redispatch has told its partitions."""
    created_at: datetime
    finished_at: datetime | None


class JobReport(JobSummary):
    activities: list[ActivityReport]
    """In an order that could be run."""
    warnings: list[str]
    no_worker: bool
    """Whether it stands still because no worker is alive. It goes on when one comes."""
    sequence: int
    """It is at least as new as the project's event of this number."""


def names_of(
    flow: Flow, recipe: str, outputs: Iterable[str], partition: str, reads: Reads
) -> dict[str, object]:
    """The fields of an `ActivityReport` that tell what it is about."""
    inputs = flow.inputs(flow.recipes[recipe])
    return {
        "recipe": flow.recipes[recipe].name,
        "recipe_id": recipe,
        "outputs": [flow.items[output].name for output in outputs],
        "output_ids": outputs,
        "partition": None if partition == WHOLE else partition,
        "inputs": {each.name: reads[each.id] if each.dimensions else None for each in inputs},
        "folded": [each.name for each in folded_into(flow, flow.recipes[recipe])],
    }


_COPIED = (
    *("position", "reason", "explanation", "state", "message"),
    *("percent", "rows", "files", "started_at", "finished_at"),
)


def report_activity(flow: Flow, activity: Activity) -> ActivityReport:
    return ActivityReport.model_validate(
        names_of(flow, activity.recipe, activity.outputs, activity.partition, activity.reads)
        | {field: getattr(activity, field) for field in _COPIED}
        | {"warnings": [line["text"] for line in activity.log if line["level"] == "warning"]}
        | {"data_checks": [line["data_check"] for line in activity.log if "data_check" in line]}
        | {"remedy": activity.log[-1].get("remedy") if activity.log else None}
    )


def summarize(job: Job) -> JobSummary:
    fields = {
        field: getattr(job, field) for field in JobSummary.model_fields if field != "retry_of"
    }
    author = job.author.username if job.author else None
    return JobSummary.model_validate(fields | {"author": author, "retry_of": job.retry_of_id})


def report_job(job: Job) -> JobReport:
    """`job` was loaded with its project, and so its sequence is no newer than anything here."""
    flow = flow_of(job)
    activities = [report_activity(flow, each) for each in job.activities.order_by("position")]
    return JobReport(
        **dict(summarize(job)),
        activities=activities,
        warnings=job.warnings,
        no_worker=lacks_worker(job),
        sequence=job.project.sequence,
    )
