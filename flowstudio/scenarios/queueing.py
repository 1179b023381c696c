"""Which runs can go on, and what the others wait for."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from flowstudio.framework import database
from flowstudio.jobs import models as jobs
from flowstudio.jobs import runners
from flowstudio.scenarios.models import ACTIVE, RunState, ScenarioRun


def active_runs() -> QuerySet[ScenarioRun]:
    return ScenarioRun.objects.filter(state__in=ACTIVE)


def ahead_of(
    project: int | OuterRef, scenario: str | OuterRef, number: int | OuterRef
) -> QuerySet[ScenarioRun]:
    """The runs that a queued one lets go first."""
    same = active_runs().filter(Q(project=project, scenario=scenario))
    return same.filter(Q(pk__lt=number) | Q(state=RunState.RUNNING))


def movable() -> QuerySet[ScenarioRun]:
    """Those that wait for nothing, and that nobody is busy with."""
    now = timezone.now()
    ahead = ahead_of(OuterRef("project"), OuterRef("scenario"), OuterRef("pk"))
    return (
        active_runs()
        .filter(Q(state=RunState.RUNNING) | ~Exists(ahead))
        .filter(Q(wake_at=None) | Q(wake_at__lte=now))
        .filter(Q(lease_until=None) | Q(lease_until__lt=database.now()))
        .exclude(job__state__in=jobs.ACTIVE)
        .exclude(propagation__state=jobs.Propagation.State.RUNNING)
        .exclude(Exists(active_runs().filter(parent=OuterRef("pk"))))
    )


def lacks_worker(run: ScenarioRun) -> bool:
    """Not while `flowstudio run` is itself at work on what the run waits for."""
    if run.state not in ACTIVE or runners.any_runner_alive():
        return False
    chain = [each.pk for each in awaited_by(run.project_id, run.scenario)]
    served = runners.served()
    at_work = (
        Q(lease_until__gt=timezone.now()) | Q(job__in=served) | Q(propagation__awaited__in=served)
    )
    return not ScenarioRun.objects.filter(at_work, pk__in=chain).exists()


def awaited_by(project: int, scenario: str) -> Iterator[ScenarioRun]:
    """What a new run of a scenario waits for: the first in its queue, what that calls, and so on.

    The chain ends, since no call is made that would close it.
    """
    runs, seen = active_runs().filter(project=project).order_by("id"), set()
    while scenario not in seen and (first := runs.filter(scenario=scenario).first()):
        seen.add(scenario)  # Without a lock, the rows may be of different moments.
        yield first
        if child := runs.filter(parent=first).first():
            scenario = child.scenario
