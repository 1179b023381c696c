"""Looking at watched sources, and requesting a run when one has changed."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import DatabaseError, transaction

from flowstudio.core.errors import Interrupted, NotFound, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.planning.facts import Listing
from flowstudio.core.scenarios.sightings import Sighting, sighted
from flowstudio.engines.control import time_limit
from flowstudio.projects import events
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.projects.origins import Occasion, origin_of
from flowstudio.projects.origins.answers import HURRIED_SECONDS, LIMIT_SECONDS
from flowstudio.scenarios.models import RunState
from flowstudio.scenarios.runs import request_run
from flowstudio.scenarios.triggers.models import SourceWatch

logger = logging.getLogger(__name__)

_LEASE = timedelta(seconds=LIMIT_SECONDS + 30)
_TOO_SLOW = Listing({}, problem=f"It did not answer in {LIMIT_SECONDS} seconds.")


def take_baselines(project: Project, watches: Sequence[SourceWatch]) -> None:
    """On saving, so that a change right after it counts. What is slow is left to the first look."""
    new = {key for watch in watches for key, each in watch.sources.items() if each is None}
    if not new:
        return
    listings = _list(project, new, HURRIED_SECONDS)
    with transaction.atomic():
        events.lock(project.pk)
        for watch in SourceWatch.objects.filter(pk__in=[each.pk for each in watches]):
            for key, listing in listings.items():
                if key in watch.sources and watch.sources[key] is None:
                    watch.sources[key] = sighted(None, listing)[0].plain()
            watch.save(update_fields=["sources"])


def claim(number: int, turn: int, now: datetime) -> SourceWatch | None:
    """Of several messages for one look, the first gets it."""
    watches = SourceWatch.objects.select_related("project").filter(pk=number)
    if watches.filter(turn=turn).update(turn=turn + 1, look_at=now + _LEASE, planned_at=now):
        return watches.filter(turn=turn + 1).first()
    return None


def look(watch: SourceWatch) -> dict[str, Listing]:
    listings = _list(watch.project, watch.sources, LIMIT_SECONDS)
    return {key: listings.get(key, _TOO_SLOW) for key in watch.sources}


def _list(project: Project, sources: Iterable[str], seconds: float) -> dict[str, Listing]:
    """As a job would. Those that there was no time for are missing."""
    flow, listings = load(project).flow, {}
    with time_limit(seconds) as control, suppress(Interrupted):
        occasion = Occasion("fresh", control)
        items = [item for key in sources if (item := flow.items.get(key)) and item.source]
        # Files first, since it is a database that may use up the time.
        for item in sorted(items, key=lambda each: bool(each.source and each.source.type == "sql")):
            control.check()
            try:
                listings[item.id] = origin_of(project, item, flow.settings, occasion).listing()
            except (Interrupted, DatabaseError):
                raise
            except UserError as error:
                listings[item.id] = Listing({}, problem=error.message)
            except Exception:
                logger.exception("Cannot look at the source %s of %s", item.name, project.key)
                listings[item.id] = Listing({}, problem="The server's log tells why.")
    return listings


def record(claimed: SourceWatch, listings: Mapping[str, Listing], now: datetime) -> None:
    """The baseline moves in the transaction that requests the run."""
    with suppress(NotFound), transaction.atomic():
        locked = events.lock(claimed.project_id)
        held = SourceWatch.objects.select_for_update().filter(pk=claimed.pk, turn=claimed.turn)
        if not (watch := held.first()):
            return
        changed, news = [], False
        for key, listing in listings.items():
            before = Sighting(**watch.sources[key]) if watch.sources[key] else None
            after, fires = sighted(before, listing)
            watch.sources[key] = after.plain()
            changed += [key] if fires else []
            news |= after.problem != (before.problem if before else None)
        watch.turn += 1
        watch.planned_at, watch.look_at = now, now + timedelta(seconds=watch.every_seconds)
        watch.save()
        if changed:
            _request(locked, load(locked).flow, watch.scenario, changed, now)
        if news:
            events.announce(locked, {"type": "data"})


def _request(locked: Project, flow: Flow, scenario: str, changed: list[str], now: datetime) -> None:
    """A run that has not begun will see this change too."""
    waiting = locked.scenario_runs.filter(scenario=scenario, state=RunState.QUEUED)
    if not waiting.filter(trigger="source").exists():
        cause = f"{', '.join(sorted(flow.items[key].name for key in changed))} changed"
        found = flow.scenarios[scenario]
        request_run(locked, found, trigger="source", scheduled_at=now, cause=cause)
