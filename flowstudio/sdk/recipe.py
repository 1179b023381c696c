"""The names that a recipe's code imports. They mean something only once the host has begun."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from flowstudio.core.errors import Refused, suggestion

T = TypeVar("T")
Tell = Callable[[str, object], None]

_tell: Tell | None = None
_percent = -1


class NoSuchName(Refused, KeyError):
    def __str__(self) -> str:
        return self.message


class Names(Mapping[str, T]):
    def __init__(self, name: str, owner: str, noun: str) -> None:
        self._name, self._owner, self._noun = name, owner, noun
        self._values: Mapping[str, T] | None = None
        self._others: Mapping[str, T] = {}

    def fill(self, values: Mapping[str, T], others: Mapping[str, T] | None = None) -> None:
        """`others` are found too, but not listed."""
        self._values, self._others = values, others or {}

    def _all(self) -> Mapping[str, T]:
        if self._values is None:
            raise Refused(
                f"`{self._name}` exists only while Flow Studio runs a Python recipe. In a notebook "
                'or a script, use flowstudio.sdk.open_project("KEY").dataset("NAME").'
            )
        return self._values

    def __getitem__(self, name: str) -> T:
        for known in (values := self._all(), self._others):
            if name in known:
                return known[name]
        listed = f" It has: {', '.join(values)}." if values else " It has none."
        hint = suggestion(str(name), values) or listed
        raise NoSuchName(f'{self._owner} has no {self._noun} "{name}".{hint}')

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def __repr__(self) -> str:
        return f"<{self._name}, outside a recipe>" if self._values is None else repr(dict(self))


class Variables(Names[Any]):
    """Tells which of them the code reads, since only those can outdate its outputs."""

    def __init__(self) -> None:
        super().__init__("variables", "The project", "variable")
        self._told: set[str] = set()

    def _note(self, name: str) -> None:
        if _tell and name not in self._told:
            self._told.add(name)
            _tell("variable", name)

    def __getitem__(self, name: str) -> Any:
        if isinstance(name, str) and name.isascii() and name.isidentifier():
            self._note(name)
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        self._note("*")
        return super().__iter__()

    def __len__(self) -> int:
        self._note("*")
        return super().__len__()

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        """What a copy in another process is asked cannot be told."""
        return dict, (dict(self),)


# Each is a dataset or a folder, which only the Flow can tell.
inputs: Names[Any] = Names("inputs", "The recipe", "input")
outputs: Names[Any] = Names("outputs", "The recipe", "output")
partition: Names[str | None] = Names("partition", "The output", "dimension")
variables = Variables()


def begin(tell: Tell) -> None:
    global _tell
    _tell = tell


def is_running() -> bool:
    return _tell is not None


def progress(done: float, total: float = 1) -> None:
    """Moves the activity's progress bar. Outside a recipe it does nothing."""
    global _percent
    share = done / total if total else 1
    if _tell and math.isfinite(share) and (now := int(100 * min(max(share, 0), 1))) != _percent:
        _percent = now
        _tell("progress", now)
