"""Calling a user's dependency function, in a process of its own."""

import json
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from flowstudio.core.errors import Broken
from flowstudio.core.names import Scalar
from flowstudio.core.storable import legible
from flowstudio.engines.children import Child

SECONDS = 30.0
"""For all calls of one function within one plan."""
_HOST = Path(__file__).with_name("function_host.py")


class Function:
    """The process lasts until `close`, so the code is loaded once however often it is asked."""

    def __init__(self, code: str, variables: Mapping[str, Scalar]) -> None:
        self._opening = json.dumps({"code": code, "variables": variables})
        self._left = SECONDS
        self._child = Child(["-I", _HOST])

    def call(self, targets: Sequence[Mapping[str, str | None]]) -> list[list[str | None]]:
        """Raises `Broken` with the rest of a sentence about the function."""
        lines, self._opening = [*filter(None, (self._opening, json.dumps(targets)))], ""
        timer, started, reply = threading.Timer(self._left, self._child.stop), time.monotonic(), ""
        timer.start()
        try:
            with suppress(OSError):
                self._child.stdin.write("".join(f"{each}\n" for each in lines).encode())
                self._child.stdin.flush()
                reply = self._child.stdout.readline().decode("ascii", "replace")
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
        self._child.close()
