"""Keeping the warnings about many files readable."""

from collections.abc import Iterable

_MOST = 50


def abridged(warnings: Iterable[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(warnings))
    if len(distinct) <= _MOST + 1:
        return distinct
    return (*distinct[:_MOST], f"There are {len(distinct) - _MOST} more warnings about the files.")
