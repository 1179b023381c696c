"""Waiting for a job from the command line, and running it there if nobody else does."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager

from django.conf import settings
from django.db import Error, connections

from flowstudio.framework.database import is_outage
from flowstudio.jobs import recovery, runners
from flowstudio.jobs.models import ACTIVE, Job, State, find_job
from flowstudio.jobs.running import run_activity
from flowstudio.jobs.watcher import shutting_down

_TICK = 0.1


def follow(job: Job) -> Iterator[Job]:
    """The job as it is now, again and again, until it has ended."""
    threads = min(settings.JOB_CONCURRENCY, max(2, os.cpu_count() or 2))
    mine: dict[Future[object], int] = {}
    alone, checked, suspects = False, 0.0, recovery.Suspects()
    with ThreadPoolExecutor(threads) as pool, _giving_up_in_an_outage():
        while (job := find_job(job.project, job.pk)).state in ACTIVE:
            yield job
            if time.monotonic() - checked > 1:
                checked = time.monotonic()
                if alone := not runners.any_runner_alive():
                    runners.report_serving(job)
                    recovery.sweep(suspects)
            if alone:
                ready = job.activities.filter(state=State.QUEUED).exclude(pk__in=mine.values())
                ready = ready.exclude(behind__state=State.RUNNING).order_by("position")
                for number in ready.values_list("id", flat=True)[: threads - len(mine)]:
                    mine[pool.submit(_run, number)] = number
            if not mine:
                time.sleep(_TICK)
            for ended in wait(mine, _TICK, FIRST_COMPLETED).done:
                del mine[ended]
                ended.result()
    yield job


@contextmanager
def _giving_up_in_an_outage() -> Iterator[None]:
    """The command then ends, which it could not while its threads waited for the database."""
    try:
        yield
    except Error as error:
        if is_outage(error):
            shutting_down.set()
        raise


def _run(number: int) -> object:
    try:
        if not (ran := run_activity(number)):
            time.sleep(_TICK)  # A limit may be reached, and asking takes the project's lock.
        return ran
    finally:
        connections.close_all()
