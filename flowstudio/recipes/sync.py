"""Sync: a copy of one dataset."""

from collections.abc import Sequence
from typing import ClassVar

from flowstudio.core.nodes import Item
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings


class SyncSettings(Settings):
    output_count: ClassVar[tuple[int, int | None]] = (1, None)

    redispatch: bool = False
    """Whether to split the input into the outputs' partitions, by each dimension's column."""

    def redispatches(self) -> bool:
        return self.redispatch

    def keeps_columns(self) -> bool:
        return True

    def essence(self, outputs: Sequence[Item]) -> object:
        return self.brief()  # All get the same rows, so adding one outdates no other.

    def queries(self, context: Context) -> tuple[str, ...]:
        return (trees.render(trees.select_all(context.tables[0])),) * context.output_count
