"""Waiting for a job on a terminal: a progress bar, and Ctrl-C to abort it."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flowstudio.jobs import transitions
from flowstudio.jobs.following import follow
from flowstudio.jobs.models import Job


def wait_for(job: Job) -> Job:
    with interruptions() as interrupted, _progress_bar(job) as show:
        for now in follow(job):
            show(job := now)
            if interrupted.is_set():
                transitions.abort(job, "the command line")
    return job


@contextmanager
def interruptions() -> Iterator[threading.Event]:
    """A signal only sets a flag, so that it cannot land in the middle of a transaction."""
    interrupted = threading.Event()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if threading.current_thread() is not threading.main_thread():
        numbers = []
    previous = {number: signal.signal(number, lambda *_: interrupted.set()) for number in numbers}
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def _progress_bar(job: Job) -> Iterator[Callable[[Job], None]]:
    if not sys.stderr.isatty() or not job.total:
        yield lambda job: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(job.title), total=job.total)

        def show(now: Job) -> None:
            percents = now.activities.filter(state="running").values_list("percent", flat=True)
            done = now.ended + sum(each or 0 for each in percents) / 100
            bar.update(task, completed=done, total=now.total)

        yield show
