"""Filter and sample: the rows that meet some conditions, or a sample of those, in their order."""

from typing import Literal

from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.conditions import Conditions, unless
from flowstudio.recipes.positions import Positioned
from flowstudio.recipes.sampling import RowSample


class FilterSettings(Conditions, Settings):
    action: Literal["keep", "remove"] = "keep"
    sample: RowSample | None = None
    """Taken from the rows that the conditions leave. With one, there need be no conditions."""

    def queries(self, context: Context) -> tuple[str, ...]:
        [table] = context.tables
        test = None
        if self.conditions or not self.sample:
            test = self.tree(table, context, "settings")
            test = test if self.action == "keep" else unless(test)
        if not self.sample:
            return (trees.render(trees.select_all(table).where(test)),)
        query = self.sample.query(Positioned(table, test), context, "settings.sample")
        return (trees.render(query),)
