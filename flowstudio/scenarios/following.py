"""Waiting for a run from the command line, and running it there if nobody else does."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait

from django.db import connections

from flowstudio.jobs import models as jobs
from flowstudio.jobs import runners
from flowstudio.jobs.following import follow
from flowstudio.jobs.propagating import driving as propagations
from flowstudio.jobs.waiting import interruptions
from flowstudio.jobs.watcher import shutting_down
from flowstudio.scenarios import driving
from flowstudio.scenarios.models import ACTIVE, ScenarioRun, find_run
from flowstudio.scenarios.queueing import awaited_by
from flowstudio.scenarios.runs import abort_run

_TICK = 0.1


def wait_for_run(run: ScenarioRun, show: Callable[[ScenarioRun], None]) -> ScenarioRun:
    """Until it has ended. Ctrl-C aborts it, and hands back what it was doing for other runs."""
    work: Future[None] | None = None
    try:
        with interruptions() as interrupted, ThreadPoolExecutor(1) as pool:
            while (run := find_run(run.project, run.pk)).state in ACTIVE:
                show(run)
                if interrupted.is_set():
                    abort_run(run, "the command line")
                    shutting_down.set()
                elif work is None and runners.any_runner_alive():
                    time.sleep(_TICK)
                elif wait([work := work or pool.submit(_work, run)], _TICK).done:
                    work.result()
                    work = None
    finally:
        shutting_down.clear()
    return run


def _work(run: ScenarioRun) -> None:
    """On what holds it up, which may be an earlier run that a stopped server left behind."""
    try:
        chain = [*awaited_by(run.project_id, run.scenario)]
        if chain and chain[0].pk <= run.pk:
            _push(chain[-1])
    finally:
        connections.close_all()


def _push(run: ScenarioRun) -> None:
    row = run.propagation
    job = row.awaited if row else run.job
    if job and job.state in jobs.ACTIVE:
        for _ in follow(job):
            if shutting_down.is_set():
                break
    elif row and row.state == jobs.Propagation.State.RUNNING:
        propagations.advance(row)
    elif not driving.advance(run.pk):
        time.sleep(_TICK)
