"""Calling a user's dependency function, in a process of its own."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from flowstudio.core.errors import Broken
from flowstudio.core.nodes import Scalar
from flowstudio.core.storable import legible

SECONDS = 30.0
"""For all calls of one function within one plan."""
_HOST = Path(__file__).with_name("function_host.py")


class Function:
    """The process lasts until `close`, so the code is loaded once however often it is asked."""

    def __init__(self, code: str, variables: Mapping[str, Scalar]) -> None:
        self._opening = json.dumps({"code": code, "variables": variables, "seconds": SECONDS})
        self._left = SECONDS
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-I", _HOST],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=self._folder.name,
            env={"PATH": os.defpath, "HOME": self._folder.name},  # None of the server's secrets.
            start_new_session=True,
            encoding="ascii",
            errors="replace",
        )

    def call(self, targets: Sequence[Mapping[str, str | None]]) -> list[list[str | None]]:
        """Raises `Broken` with the rest of a sentence about the function."""
        assert self._process.stdin and self._process.stdout
        lines, self._opening = [*filter(None, (self._opening, json.dumps(targets)))], ""
        timer, started, reply = threading.Timer(self._left, self._kill), time.monotonic(), ""
        timer.start()
        try:
            with suppress(OSError):
                print(*lines, sep="\n", file=self._process.stdin, flush=True)
                reply = self._process.stdout.readline()
        finally:
            timer.cancel()
            self._left -= time.monotonic() - started
        if not reply.endswith("\n"):
            if self._left <= 0:
                raise Broken(f"was stopped after {SECONDS:g} seconds.")
            raise Broken("ended its process without returning.")
        answer = json.loads(reply)
        if isinstance(answer, dict):
            raise Broken(legible(answer["message"]), line=answer["line"])
        values: list[list[str | None]] = answer
        return values

    def close(self) -> None:
        self._kill()
        with suppress(OSError), self._process:
            pass
        self._folder.cleanup()

    def _kill(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
