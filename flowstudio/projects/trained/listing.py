"""A model's versions, with their results."""

from datetime import datetime

from flowstudio.core.errors import DataError, NotFound
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.values import Value
from flowstudio.engines.learning.reports import MetricValue, ModelReport
from flowstudio.projects.models import Project, Version
from flowstudio.projects.trained.stored import report_of
from flowstudio.projects.versions import with_numbers
from flowstudio.recipes.base import Task
from flowstudio.recipes.train import Algorithm, Metric


class ModelSummary(Value):
    task: Task
    target: str
    algorithm: Algorithm
    metric: Metric
    metrics: list[MetricValue]
    train_rows: int
    test_rows: int
    warnings: int


class ModelVersion(Value):
    id: int
    number: int
    """Within its partition, from 1."""
    partition: str | None
    active: bool
    created_at: datetime
    job: int | None
    author: str | None
    summary: ModelSummary | None
    problem: str | None
    """In place of a summary: why it is no trained model."""


class ModelVersions(Value):
    versions: list[ModelVersion]
    total: int


class ReportedModelVersion(ModelVersion):
    report: ModelReport | None


def find_model(flow: Flow, reference: str) -> Item:
    item = flow.find_item(reference)
    if item.kind != "model":
        raise NotFound(f"{item.name} is a {item.kind}, not a model.", node=item.id)
    return item


def model_versions(
    project: Project, item: Item, partition: str | None, span: slice, active: bool = False
) -> ModelVersions:
    """Newest first. `active` leaves out the others, and lists them by partition."""
    own, pointers = project.versions.filter(item=item.id), _active(project, item)
    if partition is not None:
        own = own.filter(partition=partition)
    numbered = with_numbers(own)
    found = [*numbered.order_by("partition" if active else "-id").values_list("id", "number")]
    found = [(key, number) for key, number in found if not active or key in pointers]
    loaded = own.select_related("author").in_bulk([key for key, _ in found[span]])
    versions = [
        _described(project, item, loaded[key], number, key in pointers)[0]
        for key, number in found[span]
        if key in loaded
    ]
    return ModelVersions(versions=versions, total=len(found))


def model_version(project: Project, item: Item, key: int) -> ReportedModelVersion:
    own = project.versions.filter(item=item.id)
    if (version := own.filter(pk=key).first()) is None:
        raise NotFound(f"{item.name} has no version {key}.", node=item.id)
    up_to_it = own.filter(partition=version.partition, pk__lte=key)
    number = sum(each + 1 for each in up_to_it.values_list("removed_before", flat=True))
    listed, report = _described(project, item, version, number, key in _active(project, item))
    return ReportedModelVersion(**dict(listed), report=report)


def _active(project: Project, item: Item) -> set[int]:
    pointers = project.partitions.filter(item=item.id, layout=layout_of(item.dimensions))
    return {*pointers.values_list("version", flat=True)}


def _described(
    project: Project, item: Item, version: Version, number: int, active: bool
) -> tuple[ModelVersion, ModelReport | None]:
    try:
        report, problem = report_of(project, item, version), None
    except DataError as error:
        report, problem = None, error.message
    listed = ModelVersion(
        id=version.pk,
        number=number,
        partition=version.partition or None,
        active=active,
        created_at=version.created_at,
        job=version.job,
        author=version.author.username if version.author else None,
        summary=_summary(report) if report else None,
        problem=problem,
    )
    return listed, report


def _summary(report: ModelReport) -> ModelSummary:
    return ModelSummary(
        task=report.task,
        target=report.target.name,
        algorithm=report.algorithm,
        metric=report.metric,
        metrics=report.metrics,
        train_rows=report.rows.train,
        test_rows=report.rows.test,
        warnings=len(report.warnings),
    )
