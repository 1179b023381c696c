"""A process for a user's code: in a folder of its own, under a warden, and without our secrets."""

import math
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

_WARDEN = Path(__file__).with_name("warden.py")
_PASSED_ON = ("LD_LIBRARY_PATH", "SSL_CERT_DIR", "SSL_CERT_FILE")
_GRACE_SECONDS = 10


class Child:
    """Its folder lasts until `close`."""

    def __init__(
        self,
        arguments: Sequence[str | Path],
        *,
        scratch: Path | None = None,
        seconds: float = math.inf,
        memory: int = 0,
        environment: Mapping[str, str] | None = None,
        descriptors: Sequence[int] = (),
        errors: int = subprocess.DEVNULL,
    ) -> None:
        """`arguments` are Python's. A `memory` of 0 bytes is no limit."""
        self._folder = tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True)
        self.folder = Path(self._folder.name)
        self._line, far = socket.socketpair()
        orders = (far.fileno(), seconds, memory, " ".join(map(str, descriptors)))
        with far:
            self._process = subprocess.Popen(
                [sys.executable, "-ISB", _WARDEN, *map(str, orders), sys.executable, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                cwd=self.folder,
                env=self._environment() | dict(environment or {}),
                pass_fds=(far.fileno(), *descriptors),
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        self.stdin, self.stdout = self._process.stdin, self._process.stdout

    def _environment(self) -> dict[str, str]:
        path = [str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]
        return {name: os.environ[name] for name in _PASSED_ON if name in os.environ} | {
            "PATH": os.pathsep.join(path),
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
        }

    def ending(self) -> str | None:
        """`time`, `memory` or an exit status, once it has ended with all that it started."""
        try:
            return self._line.recv(100, socket.MSG_DONTWAIT).decode() or str(-signal.SIGKILL)
        except BlockingIOError:
            return None

    def stop(self) -> None:
        """From any thread. It does not wait."""
        with suppress(OSError):
            self._line.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self.stop()
        self._line.settimeout(_GRACE_SECONDS)
        with suppress(OSError), self._line:
            while self._line.recv(100):
                pass
        # In case the warden itself was killed. Until it is waited for, the id is still its own.
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        with suppress(OSError), self._process:
            pass
        self._folder.cleanup()
