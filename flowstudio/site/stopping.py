"""Tells a worker's processes that it is being stopped, so that they hand their activities back.

Celery only waits for them. They inherit a pipe, whose writing end the main process then closes.
"""

import os
import threading

from celery import signals

from flowstudio.jobs.watcher import shutting_down

_reading, _writing = (os.fdopen(*each) for each in zip(os.pipe(), ("rb", "wb"), strict=True))


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _listen(**_: object) -> None:
    def wait() -> None:
        os.read(_reading.fileno(), 1)
        shutting_down.set()

    _writing.close()
    threading.Thread(target=wait, name="stopping", daemon=True).start()


@signals.worker_shutting_down.connect  # type: ignore[untyped-decorator]
def _tell(**_: object) -> None:
    _writing.close()
