"""Sort keys. Nulls come last unless asked, whichever the direction."""

from collections.abc import Sequence

from sqlglot import exp

from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.recipes import trees
from flowstudio.recipes.base import Table


class SortKey(Value):
    column: Text
    descending: bool = False
    nulls_first: bool = False


def ordered(keys: Sequence[SortKey], table: Table, field: str, alias: str) -> list[exp.Expr]:
    """`alias` is the query's name for the rows, so that no output's name can hide a key."""
    return [
        exp.Ordered(
            this=trees.column(table.column(each.column, f"{field}.{index}.column").name, alias),
            desc=each.descending,
            nulls_first=each.nulls_first,
        )
        for index, each in enumerate(keys)
    ]
