"""Filter: the rows that meet some conditions, in their order."""

from typing import Literal

from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.conditions import Conditions, unless


class FilterSettings(Conditions, Settings):
    action: Literal["keep", "remove"] = "keep"

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        test = self.tree(table, context, "settings")
        query = trees.select_all(table).where(test if self.action == "keep" else unless(test))
        return (trees.render(query),)
