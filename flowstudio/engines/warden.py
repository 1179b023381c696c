"""Runs a user's code within its limits, and ends all that it started. A script, to start fast.

It holds one end of a socket. When the other closes, however that comes about, the code is ended.
Otherwise it says there how the code ended: `time`, `memory` or an exit status.
"""

import ctypes
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_TICK = 0.1
_PR_SET_CHILD_SUBREAPER = 36


def _processes() -> Iterator[tuple[int, int, int]]:
    """Each one's id, its parent's, and its resident bytes."""
    if sys.platform == "linux":
        page = os.sysconf("SC_PAGE_SIZE")
        for name in filter(str.isdecimal, os.listdir("/proc")):  # noqa: PTH208
            with suppress(OSError, IndexError):
                fields = Path(f"/proc/{name}/stat").read_bytes().rpartition(b")")[2].split()
                if fields[0] != b"Z":
                    yield int(name), int(fields[1]), int(fields[21]) * page
    else:
        with subprocess.Popen(["ps", "-Ao", "pid=,ppid=,rss="], stdout=subprocess.PIPE) as ps:
            for line in ps.stdout or ():
                process, parent, kilobytes = map(int, line.split())
                if process != ps.pid:
                    yield process, parent, kilobytes * 1024


def _descendants() -> dict[int, int]:
    """With their resident bytes."""
    children = defaultdict(list)
    for process, parent, size in _processes():
        children[parent].append((process, size))
    found, stack = {}, [os.getpid()]
    while stack:
        for process, size in children.pop(stack.pop(), ()):
            found[process] = size
            stack.append(process)
    return found


def _share(process: int, resident: int) -> int:
    """Pages that forked processes have in common count once, where the system tells."""
    with suppress(OSError, IndexError):
        text = Path(f"/proc/{process}/smaps_rollup").read_text()
        return int(text.partition("\nPss:")[2].split()[0]) * 1024
    return resident


def _exceeds(memory: float) -> bool:
    sizes = _descendants()
    return sum(sizes.values()) > memory and sum(map(_share, sizes, sizes.values())) > memory


def _watch(child: subprocess.Popen[bytes], line: int, seconds: float, memory: float) -> str | None:
    deadline = time.monotonic() + seconds
    while child.poll() is None:
        if select.select([line], [], [], _TICK)[0]:
            return None
        if time.monotonic() > deadline:
            return "time"
        if memory and _exceeds(memory):
            return "memory"
    return str(child.returncode)


def main() -> None:
    line, seconds, memory = int(sys.argv[1]), float(sys.argv[2]), float(sys.argv[3])
    folder, passed = Path.cwd(), [int(each) for each in sys.argv[4].split()]
    if sys.platform == "linux":  # Orphans then come here, even those that left the process group.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    child = subprocess.Popen(sys.argv[5:], pass_fds=passed)
    for descriptor in (0, 1, 2, *passed):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    try:
        ending = _watch(child, line, seconds, memory)
        for _ in range(100):  # One may fork while another is killed.
            if not (left := _descendants()):
                break
            for process in left:
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            time.sleep(0.01)
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
        if ending is None:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            os.write(line, ending.encode())
    finally:
        os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    main()
