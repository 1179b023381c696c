"""The code's process ends, with all that it started."""

import fcntl
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.python.conftest import log_of
from tests.studio import in_background, wait_until

# Whoever inherits the lock holds it until they die. One of them leaves the process group.
FAMILY = """
import fcntl, subprocess, time
held = open({lock!r}, "w")
fcntl.flock(held, fcntl.LOCK_EX)
for apart in (False, True):
    subprocess.Popen(["sleep", "600"], pass_fds=[held.fileno()], start_new_session=apart)
print("started", flush=True)
"""


@pytest.fixture
def lock(tmp_path):
    return str(tmp_path / "lock")


def is_free(lock):
    with Path(lock).open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def test_the_log_and_progress_are_live_and_abort_ends_everything(coded, lock):
    studio = coded(FAMILY.format(lock=lock) + "progress(1, 2)\ntime.sleep(600)")
    job = studio.start("coded")
    with in_background(studio.broker.drain):
        try:
            wait_until(lambda: "started" in log_of(studio, job))
            wait_until(lambda: studio.job(job)["activities"][0]["percent"] >= 45)
            assert not is_free(lock)
        finally:
            studio.post(f"jobs/{job['id']}/abort/")
    assert wait_until(lambda: is_free(lock))
    assert studio.job(job)["state"] == "aborted"


def test_the_time_limit(coded):
    job = coded("while True: pass", time_limit_seconds=1).build("coded", ending="failed")
    assert "time limit of 1 s" in job["message"]


def test_the_memory_limit_counts_the_processes_that_it_starts(coded):
    hog = "import time; held = b'x' * 400_000_000; time.sleep(600)"
    code = f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {hog!r}])"
    job = coded(code, memory_limit_mb=300).build("coded", ending="failed")
    assert "memory limit of 300 MB" in job["message"]


def test_a_process_that_ends_early_fails_and_leaves_no_children(coded, lock):
    job = coded(FAMILY.format(lock=lock) + "import os\nos._exit(0)").build("coded", ending="failed")
    assert "ended early" in job["message"]
    assert wait_until(lambda: is_free(lock))


def test_it_does_not_outlive_a_killed_worker(lock, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    code = FAMILY.format(lock=lock) + "time.sleep(600)"
    program = f"""
import time
from flowstudio.engines.children import Child
child = Child(["-c", {code!r}], scratch={str(scratch)!r})
print(child.stdout.readline().decode(), flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as worker:
        try:
            assert (worker.stdout.readline(), is_free(lock)) == (b"started\n", False)
        finally:
            os.kill(worker.pid, signal.SIGKILL)
    assert wait_until(lambda: is_free(lock) and not any(scratch.iterdir()))
