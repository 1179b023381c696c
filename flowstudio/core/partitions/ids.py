"""A partition's id: one escaped value for each dimension, joined by `|`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flowstudio.core.storable import legible

WHOLE = ""
"""The id of an unpartitioned item's one partition, and of the activity that redispatches."""
NULL, EMPTY = "\\N", "\\E"
ANY = "*"
"""In place of a part, in the id of a gap where a wildcard found nothing."""
MAX_ID_BYTES = 2000
"""PostgreSQL cannot index much more."""

_SPECIAL = re.compile(r"[\\/,|*]|\$(?=\{)")
_ESCAPED = re.compile(r"\\(.?)", re.DOTALL)


class Slice(NamedTuple):
    """One partition of one item."""

    item: str
    partition: str = WHOLE


def escape(value: str | None) -> str:
    if not value:
        return NULL if value is None else EMPTY
    return _SPECIAL.sub(r"\\\g<0>", value)


def unescape(part: str) -> str | None:
    def character(match: re.Match[str]) -> str:
        if not match[1] or match[1] not in "\\/,|*$":
            raise ValueError(f'"{match[0]}" is not an escape. Write a backslash as \\\\')
        return match[1]

    if part in (NULL, EMPTY):
        return None if part == NULL else ""
    return _ESCAPED.sub(character, part)


def split(text: str, separator: str = "|") -> list[str]:
    """At each separator that is not escaped. The pieces keep their escapes."""
    if "\\" not in text:
        return text.split(separator)
    pieces = [""]
    for token in re.findall(r"\\.|.", text, re.DOTALL):
        if token == separator:
            pieces.append("")
        else:
            pieces[-1] += token
    return pieces


def id_of(values: Iterable[str | None]) -> str:
    return storable_id("|".join(map(escape, values)))


def storable_id(partition: str) -> str:
    if legible(partition) != partition:
        raise ValueError("a partition's value cannot contain a NUL character or broken Unicode")
    if len(partition.encode()) > MAX_ID_BYTES:
        raise ValueError(
            f'the partition "{partition[:40]}…" has an id of more than {MAX_ID_BYTES:,} bytes'
        )
    return partition


def values_of(partition: str, names: Sequence[str]) -> dict[str, str | None]:
    """By the dimension's name."""
    if partition == WHOLE:
        return {}
    return dict(zip(names, map(unescape, split(partition)), strict=True))


def is_vague(partition: str) -> bool:
    return ANY in partition and ANY in split(partition)
