"""Taking a run forward by one move. No move waits for a job, another run or a pause."""

import logging
from contextlib import suppress

from django.db import DatabaseError

from flowstudio.core.errors import Interrupted, NotFound, UserError
from flowstudio.jobs.transitions import MAX_LOST_LEASES, lease_end
from flowstudio.projects.flows import load
from flowstudio.scenarios import progress
from flowstudio.scenarios.leases import holding
from flowstudio.scenarios.models import RunState, ScenarioRun
from flowstudio.scenarios.progress import Ending
from flowstudio.scenarios.queueing import movable
from flowstudio.scenarios.runs import abort_run
from flowstudio.scenarios.state import Overtaken, save
from flowstudio.scenarios.steps import perform
from flowstudio.scenarios.steps.attempt import Attempt

logger = logging.getLogger(__name__)


def advance(number: int) -> ScenarioRun | None:
    """The run, if it could move. Of two callers at once, one gives way."""
    run = movable().select_related("project", "author").filter(pk=number).first()
    if run:
        with suppress(Overtaken, NotFound):  # Or its project was deleted meanwhile.
            _move(run)
    return run


def _move(run: ScenarioRun) -> None:
    position = progress.current(run)
    if run.scenario not in load(run.project).flow.scenarios:
        abort_run(run, "the deletion of its scenario")
    elif run.state == RunState.QUEUED:
        progress.begin(run)
    elif position is None or run.wake_at:
        if (position := progress.open_try(run)) is not None:
            _work(run, position)
    elif (lost := run.lost_leases + bool(run.lease_until)) < MAX_LOST_LEASES:
        save(run, lease_until=lease_end(), lost_leases=lost)
        _work(run, position)
    else:
        message = (
            f"Its worker stopped answering {MAX_LOST_LEASES} times. It may be running out of "
            "memory: lower FLOWSTUDIO_MEMORY_LIMIT, or use fewer workers."
        )
        progress.end_try(run, position, Ending(True, message, final=True))


def _work(run: ScenarioRun, position: int) -> None:
    try:
        with holding(run) as control:
            ending = perform(Attempt(run, position, control))
    except (Overtaken, DatabaseError):
        raise
    except Interrupted:  # If it is still ours, the worker is shutting down: another starts over.
        return save(run, lease_until=None)
    except UserError as error:
        ending = Ending(True, error.message)
    except Exception as error:
        logger.exception("%s crashed", run)
        ending = Ending(True, f"Flow Studio has a bug here: {error!r}")
    return progress.end_try(run, position, ending) if ending else None
