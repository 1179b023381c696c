"""Removing old jobs, logs, runs and propagations, but none that something kept still needs."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from flowstudio.jobs.models import ACTIVE, Activity, Propagation
from flowstudio.jobs.reports import LogLine
from flowstudio.projects import events
from flowstudio.projects.models import Project, in_chunks
from flowstudio.retention.rules import days_before, retention_of
from flowstudio.retention.tally import Tally
from flowstudio.scenarios.models import ENDED

KEPT_RUNS = 10
"""Of each scenario, at any age: one that runs monthly still shows how it went."""
LOG_REMOVED = "This log was removed, since it was older than the project keeps logs."


def expire_history(project: Project, gone: Collection[int], tally: Tally, dry_run: bool) -> None:
    """`gone` has the versions that count as removed, though a dry run has left their rows."""
    rules, now = retention_of(project), timezone.now()
    needed, jobs = _jobs_in_use(project), []

    def change(rows: QuerySet[Any], keys: Iterable[int], how: Callable[[Any], object]) -> int:
        keys = [*keys]
        for chunk in () if dry_run else in_chunks(keys):
            with transaction.atomic():
                events.lock(project.pk)
                how(rows.filter(pk__in=chunk))
        return len(keys)

    def remove(rows: QuerySet[Any], keys: Iterable[int]) -> int:
        return change(rows, keys, lambda found: found.only("pk").delete())

    if limit := days_before(now, rules.job_days):
        runs, kept_runs = _old_runs(project, limit)
        checks, named = _old_data_check_runs(project, limit, needed)
        built = project.versions.filter(imported_from="").values_list("pk", "job")
        named |= {job for key, job in built.iterator() if key not in gone}
        jobs = _old_jobs(project, limit, needed | named, kept_runs)
        propagations = _old_propagations(project, limit, {*jobs}, kept_runs)
        tally.scenario_runs += remove(project.scenario_runs.all(), runs)
        tally.data_check_runs += remove(project.data_check_runs.filter(current=False), checks)
        tally.jobs += len(jobs) if dry_run else sum(_remove_job(project, each) for each in jobs)
        tally.propagations += remove(project.propagations.all(), propagations)
    if limit := days_before(now, rules.log_days):
        note = [LogLine(at=now, level="info", text=LOG_REMOVED).brief()]
        logs = _old_logs(project, limit, needed.union(jobs))
        tally.logs += change(Activity.objects.all(), logs, lambda found: found.update(log=note))


def _jobs_in_use(project: Project) -> set[int | None]:
    """Those that keep their logs too: of a failure that stands, and of work that goes on."""
    failures = project.partitions.filter(failure__isnull=False).values_list("failure", flat=True)
    runs = project.scenario_runs.filter(reported_at=None).values_list("pk", flat=True)
    unclosed = project.propagations.exclude(state=Propagation.State.CLOSED)
    going = project.jobs.filter(Q(propagation__in=unclosed) | Q(scenario_run__id__in=[*runs]))
    return {
        *(each["job"] for each in failures if each),
        *going.values_list("pk", flat=True),
        *unclosed.values_list("awaited", flat=True),
    }


def _old_runs(project: Project, limit: datetime) -> tuple[list[int], set[int]]:
    """Those to remove, and the others. What a kept run has called is kept with it."""
    over = Q(state__in=ENDED, reported_at__isnull=False, finished_at__lte=limit)
    old = {*project.scenario_runs.filter(over).values_list("pk", flat=True)}
    rows = [*project.scenario_runs.order_by("pk").values_list("pk", "scenario", "parent")]
    left = Counter(scenario for _, scenario, _ in rows)
    kept: set[int] = set()
    for key, scenario, parent in rows:
        if key not in old or left[scenario] <= KEPT_RUNS or parent in kept:
            kept.add(key)
        left[scenario] -= 1
    return sorted(old - kept), kept


def _old_data_check_runs(
    project: Project, limit: datetime, needed: Collection[int | None]
) -> tuple[list[int], set[int | None]]:
    """Those to remove, and the jobs of the others."""
    runs = project.data_check_runs.all()
    latest = runs.values("item").annotate(last=Max("pk")).values("last")
    past = runs.filter(current=False, created_at__lte=limit).exclude(pk__in=latest)
    old = {key for key, job in past.values_list("pk", "job") if job is None or job not in needed}
    return sorted(old), {job for key, job in runs.values_list("pk", "job") if key not in old}


def _old_jobs(
    project: Project, limit: datetime, needed: set[int | None], kept_runs: Collection[int]
) -> list[int]:
    """Newest first. A retry skips what the jobs before it built, so it keeps them."""
    fields = ("pk", "state", "finished_at", "retry_of", "scenario_run")
    old = []
    for key, state, finished_at, retry_of, run in project.jobs.order_by("-pk").values_list(*fields):
        ended = state not in ACTIVE and finished_at and finished_at <= limit
        if ended and key not in needed and not (run and run["id"] in kept_runs):
            old.append(key)
        else:
            needed.add(retry_of)
    return old


def _remove_job(project: Project, key: int) -> bool:
    """One at a time, since it may have thousands of activities and others wait for the lock."""
    with transaction.atomic():
        events.lock(project.pk)
        if project.jobs.filter(retry_of=key).exists():  # It was retried just now.
            return False
        Activity.objects.filter(job=key).only("pk").delete()
        return bool(project.jobs.filter(pk=key).delete()[0])


def _old_propagations(
    project: Project, limit: datetime, old_jobs: Collection[int], kept_runs: Collection[int]
) -> list[int]:
    """A propagation has no date. It is old if it last went on, or began, before the limit."""
    then = project.changes.filter(created_at__lte=limit).aggregate(last=Max("revision"))["last"]
    old = Q(sent_at__lte=limit) | Q(sent_at=None, since__lt=then or 0)
    jobs = project.jobs.exclude(propagation=None).values_list("pk", "propagation")
    named = {propagation for key, propagation in jobs if key not in old_jobs}
    closed = project.propagations.filter(old, state=Propagation.State.CLOSED)
    return [
        key
        for key, run in closed.values_list("pk", "scenario_run")
        if key not in named and not (run and run["id"] in kept_runs)
    ]


def _old_logs(project: Project, limit: datetime, spared: Collection[int | None]) -> list[int]:
    ended = project.jobs.filter(finished_at__lte=limit).exclude(state__in=ACTIVE)
    logged = Activity.objects.filter(job__in=ended, log__0__isnull=False)
    rows = logged.exclude(log__0__text=LOG_REMOVED).values_list("pk", "job")
    return [key for key, job in rows if job not in spared]
