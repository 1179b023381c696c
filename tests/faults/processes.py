"""Finding and signalling what the rig has started, and nothing else."""

import os
import resource
import signal
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path


def generations(process):
    """The ids of one of our own subprocesses, of its living children, of theirs, and so on."""
    children = defaultdict(list)
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError, ValueError):
            state, parent, *_ = (path / "stat").read_bytes().rpartition(b")")[2].split()
            if state != b"Z":
                children[int(parent)].append(int(path.name))
    found = [[process.pid]] if process.pid in children[os.getpid()] else []
    while found and (younger := [child for each in found[-1] for child in children[each]]):
        found.append(younger)
    return found


# Below `flowstudio worker` come its tether, Celery, Celery's pool, and the users' code.
def whole(process):
    return [each for generation in generations(process) for each in generation]


def celery(worker):
    return [each for generation in generations(worker)[2:3] for each in generation]


def pool(worker):
    return [each for generation in generations(worker)[3:4] for each in generation]


def code(worker):
    return [each for generation in generations(worker)[4:] for each in generation]


def send(ids, number):
    for each in ids:
        with suppress(ProcessLookupError):
            os.kill(each, number)


@contextmanager
def frozen(ids):
    send(ids, signal.SIGSTOP)
    try:
        yield
    finally:
        send(ids, signal.SIGCONT)


def limit_files(ids, size=None):
    """A write beyond this size then fails, leaving part of a file as a full disk does."""
    for each in ids:
        with suppress(ProcessLookupError):
            _, most = resource.prlimit(each, resource.RLIMIT_FSIZE)
            resource.prlimit(each, resource.RLIMIT_FSIZE, (most if size is None else size, most))
