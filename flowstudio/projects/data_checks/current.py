"""Checking the data that datasets have now: on request, and when a build reads a source."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from flowstudio.core.errors import DataError, Refused
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.partitions import WHOLE
from flowstudio.engines.control import Control
from flowstudio.projects import events
from flowstudio.projects.data_checks.examining import (
    Examiner,
    current_versions,
    facts_needed,
    marks_of,
    not_run,
)
from flowstudio.projects.data_checks.keeping import record_current
from flowstudio.projects.data_checks.reports import (
    DataCheckOutcome,
    DataCheckReport,
    DataCheckResult,
    failed,
    outcomes_of,
)
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import DataCheckRun, Project, in_chunks
from flowstudio.projects.origins import Occasion
from flowstudio.projects.reading import flow_to_read, named_partitions


def check_now(
    project: Project,
    datasets: Sequence[str] = (),
    partitions: str | None = None,
    now: datetime | None = None,
    control: Control | None = None,
) -> DataCheckReport:
    """Checks current data, and stores the results. Data that is not there fails its checks.

    `datasets` are names or ids: by default all that have checks. `partitions` is a spec for those
    that are partitioned, whose keywords count from `now`.
    """
    flow = flow_to_read(project)
    items = _chosen(flow, datasets)
    if partitions not in (None, "*") and items and not any(each.dimensions for each in items):
        raise Refused("None of these datasets is partitioned.", field="partitions")
    occasion = Occasion("fresh", control or Control())
    facts = StoredFacts(project, facts_needed(flow, items), now=now, occasion=occasion)
    wanted = [(item, partitions_to_check(facts, flow, item, partitions)) for item in items]
    results = [each for item, ids in wanted for each in _check(facts, flow, item, ids)]
    return DataCheckReport(
        errors=len(failed(results, "error")),
        warnings=len(failed(results, "warning")),
        results=tuple(results),
    )


def _chosen(flow: Flow, names: Sequence[str]) -> list[Item]:
    named = {item.id: item for item in map(flow.find_dataset, names)}
    for item in named.values():
        if not item.checks:
            raise Refused(f"{item.name} has no data checks.", node=item.id)
    items = named.values() or sorted(flow.items.values(), key=lambda each: each.name)
    return [each for each in items if each.is_checked]


def partitions_to_check(facts: StoredFacts, flow: Flow, item: Item, spec: str | None) -> list[str]:
    """`WHOLE` for a partitioned dataset that has no data at all."""
    if not item.dimensions or (item.source and facts.listing(flow, item).problem):
        return [WHOLE]
    return sorted(named_partitions(facts, flow, item, spec or "*")) or [WHOLE]


def _check(
    facts: StoredFacts, flow: Flow, item: Item, partitions: Sequence[str]
) -> list[DataCheckResult]:
    def result(outcome: DataCheckOutcome, partition: str, run: int | None) -> DataCheckResult:
        where = {"dataset": item.name, "dataset_id": item.id, "partition": partition or None}
        return DataCheckResult.model_validate(outcome.plain() | where | {"run": run})

    listing = facts.listing(flow, item) if item.source else None
    existing = listing.stamps if listing else facts.stored(item)
    absent = {
        key: DataError(why_absent(facts, flow, item, key))
        for key in partitions
        if key not in existing
    }
    runs: list[DataCheckRun] = []
    if present := [key for key in partitions if key not in absent]:
        try:
            versions = current_versions(facts, flow, item, present)
            runs = Examiner(facts, flow, item, "request").runs(versions)
        except DataError as error:
            absent[WHOLE] = error
    if runs:
        _mark(facts, flow, item, runs)
        with transaction.atomic():
            record_current(events.lock(facts.project.pk), runs)
    return [result(each, run.partition, run.pk) for run in runs for each in outcomes_of(run)] + [
        result(not_run(position, check, error), partition, None)
        for partition, error in absent.items()
        for position, check in enumerate(item.checks)
        if check.enabled
    ]


def why_absent(facts: StoredFacts, flow: Flow, item: Item, partition: str) -> str:
    if item.source and (problem := facts.listing(flow, item).problem):
        return f"{item.name} cannot be read. {problem}"
    if partition:
        return f"{item.name} has no partition {partition}."
    return f"{item.name} {'has no such partitions' if item.dimensions else 'is not built'}."


def _mark(facts: StoredFacts, flow: Flow, item: Item, runs: Sequence[DataCheckRun]) -> None:
    marks = marks_of(facts, flow, item)
    for run in runs:
        run.mark = marks.get(run.partition, "")


def check_source(
    facts: StoredFacts, flow: Flow, item: Item, partitions: Sequence[str], job: int
) -> list[DataCheckRun]:
    """A run for each partition that a build reads. A content that was checked keeps its run."""
    examiner = Examiner(facts, flow, item, "read", job)
    versions = current_versions(facts, flow, item, partitions)
    grounds = {key: examiner.grounds(each) for key, each in versions.items()}

    def kept() -> dict[str, DataCheckRun]:
        own = facts.project.data_check_runs.filter(item=item.id, current=True).defer("samples")
        runs = (run for chunk in in_chunks(grounds) for run in own.filter(partition__in=chunk))
        return {run.partition: run for run in runs if run.grounds == grounds[run.partition]}

    known, marks = kept(), marks_of(facts, flow, item)
    # Files that were only touched have another mark, and the same rows.
    touched = [run for key, run in known.items() if run.mark != marks.get(key, "")]
    _mark(facts, flow, item, touched)
    DataCheckRun.objects.bulk_update(touched, ["mark"], batch_size=200)
    if unknown := {key: each for key, each in versions.items() if key not in known}:
        runs = examiner.runs(unknown)
        _mark(facts, flow, item, runs)
        with transaction.atomic():
            locked = events.lock(facts.project.pk)
            known = kept() | known  # Another reader may have been quicker.
            record_current(locked, new := [run for run in runs if run.partition not in known])
        known |= {run.partition: run for run in new}
    return [known[key] for key in versions]
