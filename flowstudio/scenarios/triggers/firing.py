"""Requesting the runs that schedules call for."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from flowstudio.core.errors import NotFound
from flowstudio.projects import events
from flowstudio.projects.flows import load
from flowstudio.scenarios.models import ACTIVE, ScenarioRun
from flowstudio.scenarios.runs import request_run
from flowstudio.scenarios.triggers.models import ScheduleCursor

_LATE = timedelta(minutes=1)


def fire_schedules(now: datetime | None = None) -> None:
    """A scenario has one scheduled run at a time. Until that ends, its cursors stay behind.

    With nothing to fire, it is one query.
    """
    now = now or timezone.now()
    unfinished = ScenarioRun.objects.filter(
        project=OuterRef("project"),
        scenario=OuterRef("scenario"),
        trigger="schedule",
        state__in=ACTIVE,
    )
    due = defaultdict(list)
    for each in ScheduleCursor.objects.filter(~Exists(unfinished), due_at__lte=now).order_by("id"):
        due[each.project_id, each.scenario].append(each)
    for cursors in due.values():
        with suppress(NotFound):  # Its project was deleted meanwhile.
            _fire(cursors, now)


def _choose(cursors: Sequence[ScheduleCursor], now: datetime) -> tuple[datetime, ScheduleCursor]:
    """The earliest time that is owed. All that catch up once share one run, for their last."""
    owed, once = [], []
    for each in cursors:
        assert each.due_at
        if each.catch_up == "each":
            owed.append((each.due_at, each))
        else:
            once.append((each.schedule.last(each.due_at, now), each))
    if once:
        owed.append(max(once, key=lambda pair: pair[0]))
    return min(owed, key=lambda pair: pair[0])


def _fire(cursors: Sequence[ScheduleCursor], now: datetime) -> None:
    moment, chosen = _choose(cursors, now)
    with transaction.atomic():
        locked = events.lock(chosen.project_id)
        for each in cursors:
            if each.due_at and each.due_at <= moment:
                unmoved = ScheduleCursor.objects.filter(pk=each.pk, due_at=each.due_at)
                if not unmoved.update(due_at=each.schedule.next(moment)):
                    transaction.set_rollback(True)  # Another server or an edit came first.
                    return
        # A schedule that was saved on a clock that is behind can name a time that has had its run.
        runs = locked.scenario_runs.filter(scenario=chosen.scenario, trigger="schedule")
        if not runs.filter(scheduled_at=moment).exists():
            scenario = load(locked).flow.scenarios[chosen.scenario]
            cause = chosen.schedule.in_words + (" (made up late)" if now - moment > _LATE else "")
            request_run(locked, scenario, trigger="schedule", scheduled_at=moment, cause=cause)
