"""Keeping cursors and watches true to the Flow, in the transaction that changes it.

So a trigger counts from the edit that made it, whether or not a server is up.
"""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from flowstudio.core.flow import Flow
from flowstudio.core.scenarios.schedules import spelled
from flowstudio.core.scenarios.triggers import ScheduleTrigger, SourceTrigger
from flowstudio.projects.models import Project
from flowstudio.scenarios.triggers.models import ScheduleCursor, SourceWatch

_IDENTITY = ("scenario", "cron", "timezone", "catch_up")


def follow_change(locked: Project, before: Flow, after: Flow, **_: Any) -> None:
    now = timezone.now()
    if (schedules := _schedules(after)) != _schedules(before):
        _set_cursors(locked, schedules, now)
    if (watched := _watched(after)) != _watched(before):
        _set_watches(locked, watched, now)


def _schedules(flow: Flow) -> set[tuple[str, ...]]:
    return {
        (scenario.id, spelled(each.cron), flow.settings.timezone, each.catch_up)
        for scenario in flow.scenarios.values()
        for each in scenario.triggers
        if scenario.active and isinstance(each, ScheduleTrigger)
    }


def _set_cursors(locked: Project, wanted: set[tuple[str, ...]], now: datetime) -> None:
    cursors = locked.schedule_cursors
    known = {tuple(identity): key for key, *identity in cursors.values_list("pk", *_IDENTITY)}
    cursors.filter(pk__in=[key for each, key in known.items() if each not in wanted]).delete()
    for each in wanted - known.keys():
        cursor = ScheduleCursor(project=locked, **dict(zip(_IDENTITY, each, strict=True)))
        cursor.due_at = cursor.schedule.next(now)
        cursor.save()


def _watched(flow: Flow) -> dict[tuple[str, int], set[str]]:
    """By scenario and interval. A source that several triggers name goes with the shortest."""
    watched = defaultdict(set)
    for scenario in flow.scenarios.values():
        triggers = [
            e for e in scenario.triggers if scenario.active and isinstance(e, SourceTrigger)
        ]
        triggers.sort(key=lambda each: -each.every_seconds)
        intervals = {source: each.every_seconds for each in triggers for source in each.sources}
        for source, seconds in intervals.items():
            watched[scenario.id, seconds].add(source)
    return watched


def _set_watches(locked: Project, wanted: dict[tuple[str, int], set[str]], now: datetime) -> None:
    """A source that stays watched keeps its baseline."""
    from flowstudio.scenarios.triggers.looking import take_baselines  # Readers are slow to load.

    rows = [*locked.source_watches.all()]
    known = {(row.scenario, key): each for row in rows for key, each in row.sources.items()}
    kept = {
        (row.scenario, row.every_seconds): row.pk
        for row in rows
        if wanted.get((row.scenario, row.every_seconds)) == row.sources.keys()
    }
    locked.source_watches.exclude(pk__in=kept.values()).delete()
    made = [
        SourceWatch.objects.create(
            project=locked,
            scenario=scenario,
            every_seconds=seconds,
            sources={key: known.get((scenario, key)) for key in sources},
            look_at=now,
            planned_at=now,
        )
        for (scenario, seconds), sources in wanted.items()
        if (scenario, seconds) not in kept
    ]
    transaction.on_commit(lambda: take_baselines(locked, made), robust=True)
