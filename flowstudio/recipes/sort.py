"""Sort: all rows, by some keys. Ties keep the input's order."""

from flowstudio.core.errors import Broken
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.ordering import SortKey
from flowstudio.recipes.positions import Positioned, ascending


class SortSettings(Settings):
    order: tuple[SortKey, ...] = ()

    def keeps_columns(self) -> bool:
        return True

    def queries(self, context: Context) -> tuple[str, ...]:
        if not self.order:
            raise Broken("Choose a column to sort by.", field="settings.order")
        rows = Positioned(context.tables[0])
        order = [*rows.order(self.order, "settings.order"), *ascending([rows.position])]
        return (trees.render(rows.select().order_by(*order, copy=False)),)
