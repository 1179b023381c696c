"""Remembering what follows from immutable nodes, for as long as they are in use.

Comparing or hashing a node costs as much as most answers do, so nodes are told apart by identity.
Successive revisions of a Flow share the nodes that did not change.
"""

import weakref
from collections.abc import Callable, Sequence
from operator import is_
from typing import Generic, TypeVar

T = TypeVar("T")


class Derived(Generic[T]):
    """One answer for each node. It must not refer to that node, which could then never be freed."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[object, Sequence[object], T]] = {}

    def of(self, node: object, work: Callable[[], T], grounds: Sequence[object] = ()) -> T:
        """`grounds` are all the other immutable values that `work` looks at."""
        known, key = self._known, id(node)
        entry = known.get(key)
        if entry and len(entry[1]) == len(grounds) and all(map(is_, entry[1], grounds)):
            return entry[2]
        answer = work()
        known[key] = (weakref.ref(node, lambda _: known.pop(key, None)), grounds, answer)
        return answer
