"""Storing runs of data checks, and telling why one refuses its data."""

from collections.abc import Sequence

from django.db import transaction

from flowstudio.core.errors import DataError
from flowstudio.core.flow import Flow
from flowstudio.projects import events
from flowstudio.projects.data_checks.reports import failed, outcomes_of
from flowstudio.projects.models import DataCheckRun, Project, in_chunks


class DataCheckFailed(DataError):
    code = "data_check_failed"


def record(project: Project, runs: Sequence[DataCheckRun]) -> None:
    """As attempts, until `make_current`."""
    with transaction.atomic():
        events.lock(project.pk)
        DataCheckRun.objects.bulk_create(runs, batch_size=200)


def make_current(locked: Project, runs: Sequence[DataCheckRun]) -> None:
    """For recorded runs whose data is the dataset's, in the transaction that makes it so."""
    for item in {each.item for each in runs}:
        for chunk in in_chunks(each for each in runs if each.item == item):
            own = locked.data_check_runs.filter(item=item)
            partitions = [each.partition for each in chunk]
            own.filter(current=True, partition__in=partitions).update(current=False)
            own.filter(pk__in=[each.pk for each in chunk]).update(current=True, published=True)


def record_current(locked: Project, runs: Sequence[DataCheckRun]) -> None:
    DataCheckRun.objects.bulk_create(runs, batch_size=200)
    make_current(locked, runs)
    events.announce(locked, {"type": "data"})


def place_of(flow: Flow, run: DataCheckRun) -> str:
    return f"{flow.items[run.item].name} {run.partition}".rstrip()


def refuse_errors(flow: Flow, runs: Sequence[DataCheckRun], consequence: str) -> None:
    if not (first := next((each for each in runs if each.errors), None)):
        return
    others = sum(each.errors for each in runs) - 1
    more = f", as did {others:,} more" if others else ""
    raise DataCheckFailed(
        f"{failed(outcomes_of(first), 'error')[0].message} "
        f"This data check failed on {place_of(flow, first)}{more}, so {consequence}.",
        node=first.item,
    )
