"""Who sends a run's reports, and what became of them.

A run that has ended has no use for its lease, so that marks the claim. A claim is never given
twice: what a lost one leaves open is recorded as unknown, since it may have been sent.
"""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from flowstudio.core.scenarios.reporters import Reporter
from flowstudio.framework import database
from flowstudio.jobs.transitions import lease_end
from flowstudio.projects import events
from flowstudio.scenarios.models import ENDED, RunState, ScenarioRun
from flowstudio.scenarios.outcomes import ReporterOutcome
from flowstudio.scenarios.state import announce

_LOST = "The studio stopped while it was sending this. The message may or may not have arrived."


def unreported() -> QuerySet[ScenarioRun]:
    return ScenarioRun.objects.filter(state__in=ENDED, reported_at=None)


def due_reporters(run: ScenarioRun) -> list[Reporter]:
    reporters = (Reporter(**each) for each in run.reporters)
    return [each for each in reporters if each.is_due(succeeded=run.state == RunState.DONE)]


def claim(number: int) -> bool:
    return bool(unreported().filter(pk=number, lease_until=None).update(lease_until=lease_end()))


def renew(run: ScenarioRun) -> None:
    unreported().filter(pk=run.pk).update(lease_until=lease_end())


def record(run: ScenarioRun, outcomes: Sequence[ReporterOutcome]) -> None:
    """With the last of them, the run is reported."""
    with transaction.atomic():
        locked = events.lock(run.project_id)
        if not (current := unreported().filter(pk=run.pk).first()):
            return
        current.reports += [each.plain() for each in outcomes]
        current.lease_until = lease_end()
        if not _open_channels(current):
            current.reported_at, current.lease_until = timezone.now(), None
        current.save(update_fields=["reports", "reported_at", "lease_until"])
        announce(locked, current)


def settle_lost_claims() -> None:
    lost = unreported().filter(lease_until__lt=database.now())
    for number, project in lost.values_list("id", "project"):
        with transaction.atomic():
            events.lock(project)
            if run := lost.filter(pk=number).first():
                record(run, [outcome(each, _LOST) for each in _open_channels(run)])


def outcome(channel: str, message: str, *, sent: bool = False) -> ReporterOutcome:
    state = "sent" if sent else "failed"
    return ReporterOutcome(channel=channel, state=state, message=message, at=timezone.now())


def _open_channels(run: ScenarioRun) -> list[str]:
    due = Counter(each.channel for each in due_reporters(run))
    return list((due - Counter(each["channel"] for each in run.reports)).elements())
