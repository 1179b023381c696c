"""Top N: the first rows by some keys, of all or of each group. Ties go by the input's order."""

from typing import Self

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Text
from flowstudio.recipes import trees
from flowstudio.recipes.base import Context, Settings
from flowstudio.recipes.fields import Given
from flowstudio.recipes.following import Renaming, changed
from flowstudio.recipes.ordering import SortKey
from flowstudio.recipes.positions import Positioned, ascending, at_most, over


class TopNSettings(Settings):
    n: Given = 10
    order: tuple[SortKey, ...] = ()
    group_by: tuple[Text, ...] = ()
    with_ties: bool = False
    """Whether rows that tie with the last one are kept too."""
    rank_column: Text = ""
    """The name of a column to add, with each row's rank in its group."""

    def renamed(self, renaming: Renaming) -> Self:
        name = renaming.name_for_last(self.rank_column)
        return changed(renaming.followed(self), rank_column=name)

    def keeps_columns(self) -> bool:
        return not self.rank_column

    def queries(self, context: Context) -> tuple[str, ...]:
        if not self.order:
            raise Broken("Choose a column to rank by.", field="settings.order")
        rows = Positioned(context.tables[0])
        keys = rows.order(self.order, "settings.order")
        groups = [value for _, value in rows.chosen(self.group_by, "settings.group_by")]
        n = context.whole_number(self.n, "settings.n")
        order = [*keys, *ascending([rows.position])]
        if self.with_ties:
            rank = over(trees.call("rank"), groups, keys)
        else:
            rank = over(exp.RowNumber(), groups, order)
        added = [(self.rank_column, rank.copy())] if self.rank_column else []
        query = rows.select([*rows.columns(), *added], "settings.rank_column")
        query = query.qualify(at_most(rank, n)) if groups or self.with_ties else query.limit(n)
        return (trees.render(query.order_by(*ascending(groups), *order)),)
