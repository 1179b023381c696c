"""Sync: a copy of one dataset."""

from typing import ClassVar

from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings


class SyncSettings(Settings):
    output_count: ClassVar[tuple[int, int | None]] = (1, None)

    def queries(self, context: Context) -> tuple[str, ...]:
        return (trees.render(trees.select_all(context.tables[0])),) * context.output_count
