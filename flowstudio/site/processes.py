"""The processes and threads that `serve` and `worker` start, and stop again."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import redis
from celery.concurrency.thread import TaskPool
from django.conf import settings

from flowstudio.core.errors import Refused
from flowstudio.jobs import runners, watcher
from flowstudio.site import vital_signs
from flowstudio.site.celery import app

logger = logging.getLogger(__name__)

DEFAULT_WORKERS = max(2, min(4, os.cpu_count() or 2))
_NICENESS = 5


def _give_way(leader: int) -> None:
    """Lowers a child's priority, so that pages stay quick while it keeps every core busy."""
    with suppress(OSError):
        os.setpriority(os.PRIO_PGRP, leader, os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS)
        # Linux may share the cores between sessions first, and the child leads one of its own.
        Path(f"/proc/{leader}/autogroup").write_text(str(_NICENESS))


@contextmanager
def _child(
    command: Sequence[str], *, gives_way: bool = False, **environment: str
) -> Iterator[None]:
    """Runs a command for as long as the context lasts, starting it again should it die."""
    ended = threading.Event()

    def start() -> subprocess.Popen[bytes]:
        # The child leads its own group: Ctrl-C reaches us alone, and we choose the order to stop.
        return subprocess.Popen(
            [sys.executable, str(Path(__file__).with_name("tether.py")), *command],
            env=os.environ | environment,
            stdin=subprocess.PIPE,
            start_new_session=True,
        )

    def supervise() -> None:
        while not ended.is_set():
            with start() as process:
                if gives_way:
                    _give_way(process.pid)
                while process.poll() is None and not ended.wait(0.1):
                    pass
            if not ended.is_set():
                with suppress(OSError):  # If the tether itself was killed, its group lives on.
                    os.killpg(process.pid, signal.SIGKILL)
                logger.error("%s stopped. Starting it again.", " ".join(command))
                ended.wait(2)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        ended.set()
        supervisor.join()


def redis_program() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


def wait_for_redis(url: str, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            with redis.Redis.from_url(url, socket_connect_timeout=2, socket_timeout=2) as client:
                client.ping()
            return
        except (redis.RedisError, ValueError) as error:
            if isinstance(error, ValueError) or time.monotonic() > deadline:
                raise Refused(f"Redis does not answer: {error}") from None
            time.sleep(0.05)


@contextmanager
def private_redis(program: str) -> Iterator[str]:
    """On a unix socket in a folder that only this user can enter. Gives its URL."""
    # A socket's path must stay under 108 bytes, which TMPDIR or the home may not allow.
    parent = None if len(tempfile.gettempdir()) < 60 else "/tmp"
    with tempfile.TemporaryDirectory(prefix="flowstudio-", dir=parent) as folder:
        socket = Path(folder, "redis.sock")
        command = [program, "--port", "0", "--unixsocket", str(socket), "--save", ""]
        with _child([*command, "--dir", folder, "--logfile", str(settings.HOME / "redis.log")]):
            wait_for_redis(f"unix://{socket}", seconds=15)
            yield f"unix://{socket}"


@contextmanager
def workers(count: int) -> Iterator[None]:
    """Celery workers: processes with Redis, and without it threads of this process."""
    if count == 0:
        yield
        return
    start = _worker_processes if settings.REDIS_URL else _worker_threads
    with start(count) as answering, runners.reporting(count, answering):
        yield


@contextmanager
def _worker_processes(count: int) -> Iterator[Callable[[], int]]:
    """Gives a function that tells how many of them answer."""
    command = [
        *(sys.executable, "-m", "celery", "--quiet", "--app", "flowstudio.site.celery"),
        *("worker", f"--concurrency={count}", f"--hostname=flowstudio-{os.getpid()}@%h"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
    with tempfile.TemporaryDirectory(prefix="flowstudio-") as signs:
        environment = {
            "REDIS_URL": str(settings.REDIS_URL),
            "C_FORCE_ROOT": "1",
            runners.NAME_VARIABLE: runners.own_name(),
            vital_signs.FOLDER_VARIABLE: signs,
        }
        with _child(command, gives_way=True, **environment):
            yield lambda: vital_signs.answering(Path(signs), count)


class ThreadPool(TaskPool):  # type: ignore[misc]
    """Messages still arrive while Python exits. They are hints, which the keeper repeats."""

    def on_apply(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().on_apply(*args, **kwargs)
        except RuntimeError:
            if not watcher.shutting_down.is_set():
                raise
            return None


@contextmanager
def _worker_threads(count: int) -> Iterator[Callable[[], int]]:
    worker = app.WorkController(
        pool_cls=ThreadPool,
        concurrency=count,
        hostname=f"flowstudio-{os.getpid()}@threads",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    thread = threading.Thread(target=worker.start, name="celery", daemon=True)
    thread.start()
    try:
        yield lambda: count if thread.is_alive() else 0
    finally:
        watcher.shutting_down.set()


@contextmanager
def stopping_on_sigterm() -> Iterator[None]:
    """So that `kill` and a closed terminal clean up as Ctrl-C does."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield
