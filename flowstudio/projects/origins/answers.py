"""Recent answers of databases, so that pages neither wait long for one nor keep asking it."""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from flowstudio.core.errors import DataError, Interrupted
from flowstudio.engines.control import Control, time_limit
from flowstudio.storage.databases.connecting import Address

T = TypeVar("T")

KEPT_SECONDS = 10
HURRIED_SECONDS = 2
LIMIT_SECONDS = 300
_GRACE_SECONDS = 0.1
_AT_ONCE = 4
_REMEMBERED = 2000


@dataclass
class _Asking:
    address: Address
    started: float = field(default_factory=time.monotonic)
    ended: threading.Event = field(default_factory=threading.Event)
    outcome: Any = None
    until: float = 0
    missed: Callable[[], None] | None = None
    """What to call at the end, since somebody gave up waiting."""

    def run(self, work: Callable[[Control], object], control: Control) -> None:
        began, self.until = time.monotonic(), 0
        try:
            self.outcome = work(control)
            # What is hard to answer is asked less often.
            self.until = KEPT_SECONDS * min(max(1, time.monotonic() - began), 60)
        except DataError as error:
            self.outcome, self.until = error, KEPT_SECONDS
        self.until += time.monotonic()


_Key = tuple[str, Hashable]
_lock = threading.Lock()
_answered: dict[_Key, _Asking] = {}
_running: dict[_Key, _Asking] = {}
_turns: dict[Address, threading.Semaphore] = {}


@dataclass(frozen=True)
class Question:
    address: Address
    subject: str
    """What `forget` goes by."""
    grounds: Hashable
    """All that the answer depends on, beside the database."""

    @property
    def _key(self) -> _Key:
        return self.subject, (self.address, self.grounds)

    def fresh(self, work: Callable[[Control], T], control: Control) -> T:
        (asking := _Asking(self.address)).run(work, control)
        self._keep(asking)
        return _given(asking)  # type: ignore[no-any-return]

    def start(self, work: Callable[[Control], object]) -> _Asking:
        """On a thread, unless there is a recent answer or one is on its way."""
        with _lock:
            if (known := _answered.get(self._key)) and time.monotonic() < known.until:
                return known
            if self._key not in _running:
                _running[self._key] = asking = _Asking(self.address)
                turn = _turns.setdefault(self.address, threading.Semaphore(_AT_ONCE))
                threading.Thread(target=self._ask, args=(asking, work, turn), daemon=True).start()
            return _running[self._key]

    def recent(self, work: Callable[[Control], T]) -> T:
        (asking := self.start(work)).ended.wait()
        return _given(asking)  # type: ignore[no-any-return]

    def hurried(self, work: Callable[[Control], T], missed: Callable[[], None]) -> T:
        """If the answer is late, the one before serves, and `missed` is called if it differs."""
        asking = self.start(work)
        with _lock:
            # Many sources in one slow database are waited for once.
            alike = (each.started for each in _running.values() if each.address == self.address)
            first = min(alike, default=asking.started)
        end = max(first + HURRIED_SECONDS, asking.started + _GRACE_SECONDS)
        asking.ended.wait(max(0, end - time.monotonic()))
        with _lock:
            if not asking.ended.is_set():
                asking.missed = missed
                if self._key not in _answered:
                    raise DataError(f"{self.address.name} has not answered yet.")
                asking = _answered[self._key]
        return _given(asking)  # type: ignore[no-any-return]

    def _ask(
        self, asking: _Asking, work: Callable[[Control], object], turn: threading.Semaphore
    ) -> None:
        def limited(control: Control) -> object:
            try:
                return work(control)
            except Interrupted:
                name = self.address.name
                raise DataError(f"{name} did not answer in {LIMIT_SECONDS} seconds.") from None

        try:
            with turn, time_limit(LIMIT_SECONDS) as control:
                asking.run(limited, control)
        except Exception as error:  # A bug, which whoever waits raises.
            asking.outcome = error
        before = _answered.get(self._key)
        self._keep(asking)
        # News of no change would make pages ask again, without end.
        if asking.missed and not (before and repr(before.outcome) == repr(asking.outcome)):
            asking.missed()

    def _keep(self, asking: _Asking) -> None:
        with _lock:
            if len(_answered) >= _REMEMBERED:
                _answered.clear()
            if asking.started >= _answered.get(self._key, asking).started:
                _answered[self._key] = asking
            if _running.get(self._key) is asking:
                del _running[self._key]
            asking.ended.set()


def forget(subject: str) -> None:
    with _lock:
        for key in [key for key in _answered if key[0] == subject]:
            del _answered[key]


def _given(asking: _Asking) -> Any:
    if isinstance(error := asking.outcome, DataError):
        raise DataError(error.message, field=error.field)
    if isinstance(error, Exception):
        raise error
    return asking.outcome
