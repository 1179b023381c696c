"""Data from outside must be JSON that every database, and every message about it, can hold."""

import math

from flowstudio.core.errors import Refused

MAX_DEPTH = 64
MAX_VALUES = 5_000_000

_Place = tuple[object, ...]


def check_storable(data: object, where: str = "") -> None:
    """The limits also end YAML anchors that repeat one another, or themselves."""

    def refusal(place: _Place, problem: str) -> Refused:
        field = ".".join(legible(str(part)) for part in place)
        return Refused(": ".join(filter(None, (where, field, problem))), field=field or None)

    stack: list[tuple[_Place, object]] = [((), data)]
    count = 0
    while stack:
        place, value = stack.pop()
        if problem := _problem(value) or (place and _problem(place[-1])):
            raise refusal(place, problem)
        if isinstance(value, dict | list):
            if len(place) >= MAX_DEPTH:
                raise refusal(place[:4], f"is nested more than {MAX_DEPTH} levels deep.")
            if (count := count + len(value)) > MAX_VALUES:
                raise refusal((), f"holds more than {MAX_VALUES:,} values.")
            parts = value.items() if isinstance(value, dict) else enumerate(value)
            stack += [((*place, key), part) for key, part in parts]


def legible(text: str) -> str:
    """With NUL characters and lone surrogates spelled out, since PostgreSQL refuses both."""
    return text.replace("\0", "\\0").encode(errors="backslashreplace").decode()


def _problem(value: object) -> str | None:
    if isinstance(value, str):
        if "\0" in value:
            return "cannot contain a NUL character."
        return None if value.isascii() or legible(value) == value else "is not valid Unicode."
    if isinstance(value, float):
        return None if math.isfinite(value) else "should be a finite number."
    if value is None or isinstance(value, int | dict | list):
        return None
    return "should be text, a number, true, false, a list or a mapping."
