"""Telling which lost column may have become which new one. Only a user can confirm it."""

import re
from collections.abc import Container
from difflib import SequenceMatcher

from flowstudio.core.schema import Column, Schema

_ALIKE = 0.7
_MOST_PAIRS = 10_000


def likely_renames(before: Schema, after: Schema) -> dict[str, str]:
    """A column that stands in a lost one's place, or is spelled much like it, with a like type."""
    kept = {each.name for each in before} & {each.name for each in after}
    lost, new = _gaps(before, kept), _gaps(after, kept)
    scored = [
        (max(_likeness(old, column), _ALIKE - 0.1) + 0.05, old.name, column.name)
        for place, columns in lost.items()
        if len(columns) == len(new.get(place, ()))
        for old, column in zip(columns, new[place], strict=True)
    ]
    olds, news = ([each for gap in side.values() for each in gap] for side in (lost, new))
    if len(olds) * len(news) <= _MOST_PAIRS:
        for old, column in ((old, column) for old in olds for column in news):
            if (likeness := _likeness(old, column)) == 1:
                scored.append((2, old.name, column.name))
            elif likeness >= _ALIKE and _family(old) == _family(column):
                scored.append((likeness, old.name, column.name))
    found: dict[str, str] = {}
    for _, old_name, new_name in sorted(scored, key=lambda each: -each[0]):
        if old_name not in found and new_name not in found.values():
            found[old_name] = new_name
    return {each.name: found[each.name] for each in olds if each.name in found}


def _gaps(schema: Schema, kept: Container[str]) -> dict[tuple[str, str], list[Column]]:
    """The other columns, by the kept one that they follow and the family of their type."""
    gaps: dict[tuple[str, str], list[Column]] = {}
    place = ""
    for column in schema:
        if column.name in kept:
            place = column.name
        else:
            gaps.setdefault((place, _family(column)), []).append(column)
    return gaps


def _family(column: Column) -> str:
    return "number" if column.parsed_type.numeric else column.parsed_type.kind


def _likeness(old: Column, new: Column) -> float:
    one, other = (re.sub(r"[\W_]+", "", each.name.casefold()) or each.name for each in (old, new))
    if one != other and min(len(one), len(other)) > 2 and (one in other or other in one):
        return 0.9
    return SequenceMatcher(None, one, other).ratio()
