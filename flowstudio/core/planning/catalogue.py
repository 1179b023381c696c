"""Expanding a selection into ids, given the partitions that its wildcards can find."""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import product

from flowstudio.core.partitions import ids
from flowstudio.core.partitions.specs import Selection, Wildcard, parts_of, size_of
from flowstudio.core.planning.limits import check_activities

_Index = dict[tuple[str, ...], list[list[str]]]


class Catalogue:
    def __init__(self, available: Callable[[], Iterable[str]]) -> None:
        """`available` is called only if a wildcard needs it."""
        self._available = available
        self._indexes: dict[tuple[int, ...], _Index] = {}
        self._expanded: dict[Selection, tuple[str, ...]] = {}

    def expand(self, selection: Selection) -> tuple[str, ...]:
        """In order. Where a wildcard finds nothing, there is one vague id for that gap."""
        if selection not in self._expanded:
            check_activities(size_of(selection))
            self._expanded[selection] = tuple(sorted({*map("|".join, self._rows(selection))}))
        return self._expanded[selection]

    def expand_all(self, selections: Iterable[Selection]) -> list[str]:
        selections = [*selections]
        check_activities(sum(map(size_of, selections)))
        return sorted({each for selection in selections for each in self.expand(selection)})

    @cached_property
    def _parts(self) -> list[list[str]]:
        return [*map(ids.split, self._available())]

    def _rows(self, selection: Selection) -> Iterable[Iterable[str]]:
        combinations = product(*map(parts_of, selection))
        named = tuple(n for n, each in enumerate(selection) if not isinstance(each, Wildcard))
        if len(named) == len(selection):
            yield from combinations
            return
        if named not in self._indexes:
            index: _Index = {}
            for parts in self._parts:
                index.setdefault(tuple(parts[n] for n in named), []).append(parts)
            self._indexes[named] = index
        for combination in combinations:
            found = self._indexes[named].get(tuple(combination[n] for n in named), [])
            for position, choice in enumerate(selection):
                if found and choice is Wildcard.LATEST:
                    values = {parts[position] for parts in found}
                    latest = max(values - {ids.NULL, ids.EMPTY} or values)
                    found = [parts for parts in found if parts[position] == latest]
            yield from found or [[*combination]]
