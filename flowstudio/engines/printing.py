"""What a user's code prints, as a bounded number of lines."""

import re
from collections import deque
from collections.abc import Callable
from typing import Literal

Level = Literal["info", "warning", "error"]
Log = Callable[[str, Level], None]

FIRST_LINES = 1000
LAST_LINES = 100
_FIRST_CHARACTERS = 200_000
_LINE_BYTES = 2000
_COLOURS = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")


class Printed:
    """The first lines are logged as they come, and the last ones by `close`."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._open = b""
        self._lines = self._characters = self._held = 0
        self._last: deque[tuple[str, Level]] = deque(maxlen=LAST_LINES)

    def feed(self, data: bytes) -> None:
        *whole, rest = (self._open + data).split(b"\n")
        self._open = _visible(rest)[: _LINE_BYTES + 1] + b"\r" * rest.endswith(b"\r")
        for line in map(_visible, whole):
            text = line[:_LINE_BYTES].decode(errors="replace") + "…" * (len(line) > _LINE_BYTES)
            self.add(_COLOURS.sub("", text))

    def add(self, text: str, level: Level = "info") -> None:
        if self._lines < FIRST_LINES and self._characters < _FIRST_CHARACTERS:
            self._lines += 1
            self._characters += len(text)
            self._log(text, level)
            return
        if not self._held:
            self._log("The log is full. The last lines follow when the code has ended.", "info")
        self._held += 1
        self._last.append((text, level))

    def close(self) -> None:
        if self._open:
            self.feed(b"\n")
        if left_out := self._held - len(self._last):
            self._log(f"Lines left out: {left_out:,}", "info")
        for text, level in self._last:
            self._log(text, level)


def _visible(line: bytes) -> bytes:
    """A progress bar draws over itself, and a terminal shows only its last state."""
    return line.rstrip(b"\r").rpartition(b"\r")[2]
