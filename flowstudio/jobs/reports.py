"""Plans, jobs and activities as the API, the websocket and `build --json` tell them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from flowstudio.core.flow import Flow
from flowstudio.core.partitions import WHOLE, Slice
from flowstudio.core.planning.outdated import Reason
from flowstudio.core.planning.plan import BuildRequest, Plan, Problem
from flowstudio.core.schema import Column
from flowstudio.core.values import Value
from flowstudio.jobs.models import Activity, Job
from flowstudio.jobs.snapshots import flow_of


class LogLine(Value):
    at: datetime
    level: Literal["info", "warning", "error"]
    text: str


class ActivityReport(Value):
    position: int
    recipe: str
    recipe_id: str
    outputs: list[str]
    output_ids: list[str]
    partition: str | None
    inputs: dict[str, list[str] | None]
    """The partitions that it reads of each input, or null for an unpartitioned one."""
    reason: Reason
    explanation: str
    state: Literal[
        "planned", "waiting", "queued", "running", "done", "skipped", "failed", "blocked", "aborted"
    ] = "planned"
    message: str = ""
    warnings: list[str] = []
    percent: int | None = None
    rows: int | None = None
    started_at: datetime | None = None
    finished_at: datetime | None = None


class JobSummary(Value):
    id: int
    title: str
    state: Literal["queued", "running", "done", "failed", "aborted"]
    message: str
    request: BuildRequest
    author: str | None
    """Null for the command line."""
    retry_of: int | None
    total: int
    ended: int
    created_at: datetime
    finished_at: datetime | None


class JobReport(JobSummary):
    activities: list[ActivityReport]
    """In an order that could be run."""
    sequence: int
    """It is at least as new as the project's event of this number."""


class NodeNote(Value):
    node: str
    name: str
    explanation: str


class SchemaNote(NodeNote):
    columns: tuple[Column, ...]
    """The schema that the dataset gets."""


class PlanReport(Value):
    id: None = None
    state: Literal["planned"] = "planned"
    activities: list[ActivityReport]
    held_back: list[NodeNote]
    schema_updates: list[SchemaNote]
    problems: list[Problem]
    """With any of these, a job would be refused."""


def _names(
    flow: Flow, recipe: str, outputs: Iterable[str], partition: str, reads: Iterable[Slice]
) -> dict[str, object]:
    inputs: dict[str, list[str]] = {}
    for read in reads:
        inputs.setdefault(flow.items[read.item].name, []).append(read.partition)
    return {
        "recipe": flow.recipes[recipe].name,
        "recipe_id": recipe,
        "outputs": [flow.items[output].name for output in outputs],
        "output_ids": outputs,
        "partition": None if partition == WHOLE else partition,
        "inputs": {name: None if ids == [WHOLE] else ids for name, ids in inputs.items()},
    }


def report_plan(plan: Plan) -> PlanReport:
    items = plan.flow.items
    activities = [
        ActivityReport.model_validate(
            _names(plan.flow, step.recipe, step.outputs, step.partition, step.reads)
            | {"position": position, **step.why._asdict()}
        )
        for position, step in enumerate(plan.steps)
    ]
    return PlanReport(
        activities=activities,
        held_back=[
            NodeNote(node=key, name=items[key].name, explanation=why)
            for key, why in plan.held_back.items()
        ],
        schema_updates=[
            SchemaNote(
                node=key,
                name=items[key].name,
                explanation=str(found),
                columns=items[key].columns or (),
            )
            for key, found in plan.schema_updates.items()
        ],
        problems=[*plan.problems],
    )


_COPIED = (
    *("position", "reason", "explanation", "state", "message"),
    *("percent", "rows", "started_at", "finished_at"),
)


def report_activity(flow: Flow, activity: Activity) -> ActivityReport:
    return ActivityReport.model_validate(
        _names(flow, activity.recipe, activity.outputs, activity.partition, activity.slices_read)
        | {field: getattr(activity, field) for field in _COPIED}
        | {"warnings": [line["text"] for line in activity.log if line["level"] == "warning"]}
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
    return JobReport(**dict(summarize(job)), activities=activities, sequence=job.project.sequence)
