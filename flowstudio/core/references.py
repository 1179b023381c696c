"""Settings that point to other nodes: by id in a Flow, and by name in its file."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from flowstudio.core.values import Value

V = TypeVar("V", bound=Value)


@dataclass(frozen=True)
class Refers:
    """Marks a field that holds a node, or several, of one of these kinds."""

    kinds: tuple[str, ...]

    @property
    def what(self) -> str:
        *others, last = self.kinds
        return f"{', '.join(others)} or {last}" if others else last


class Pointer(NamedTuple):
    node: str
    to: Refers
    field: str


def repointed(value: V, to: Callable[[Pointer], str], at: str = "") -> V:
    """With each node that it points to, at any depth, replaced."""
    changed: V = _walk(value, to, at, None)
    return changed


def pointers(value: Value, at: str = "") -> list[Pointer]:
    found = []

    def note(pointer: Pointer) -> str:
        found.append(pointer)
        return pointer.node

    repointed(value, note, at)
    return found


def _walk(value: Any, to: Callable[[Pointer], str], at: str, mark: Refers | None) -> Any:
    def below(key: object) -> str:
        return f"{at}.{key}" if at else str(key)

    if isinstance(value, Value):
        fields = {}
        for name, field in type(value).model_fields.items():
            own = next((each for each in field.metadata if isinstance(each, Refers)), None)
            fields[name] = _walk(getattr(value, name), to, below(field.alias or name), own)
        return value.but(**fields)
    if isinstance(value, tuple):
        return tuple(_walk(each, to, below(index), mark) for index, each in enumerate(value))
    if isinstance(value, dict):
        return {key: _walk(each, to, below(key), mark) for key, each in value.items()}
    return to(Pointer(value, mark, at)) if mark and value is not None else value
