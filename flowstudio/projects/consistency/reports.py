"""What a check is asked, and what it answers."""

from typing import Literal

from flowstudio.core.errors import UserError
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.remedies import Remedy
from flowstudio.core.values import Value

Kind = Literal["definition_data", "recipe_schema", "broken", "unchecked"]
Fix = Literal["propagate", "build", "run", "open"]


class CheckRequest(Value):
    nodes: tuple[str, ...] = ()
    """Names or ids of items and recipes, or ids of zones. An item brings its parent recipe."""
    zone: str | None = None
    """A name or an id. With neither nodes nor a zone, the whole Flow is checked."""
    data: bool = True
    """Whether to compare datasets' declared schemas with their data."""
    recipes: bool = True
    """Whether to compare recipes with their outputs' declared schemas."""
    slow: bool = False
    """Whether to scan whole sources, and to read pivots' values from the data."""
    recheck: bool = False
    """Whether to ignore the results kept from earlier checks."""


class CheckFinding(Value):
    node: str
    """The dataset's name for `definition_data` and for a data check, and otherwise the recipe's."""
    node_id: str
    kind: Kind
    """`unchecked` is a note. The others are errors."""
    message: str
    fix: Fix
    """What to do with the node: propagate from it, build it, run it, or open its settings."""
    field: str | None = None
    """The setting at fault, as a dotted path."""
    line: int | None = None
    """Within that setting."""
    remedy: Remedy | None = None


class CheckReport(Value):
    findings: tuple[CheckFinding, ...]
    """In the order of the Flow, so that a cause stands before what follows from it."""
    errors: int
    """How many of the findings are more than a note."""
    datasets: int
    """How many were compared with their data. One that was never built has none."""
    recipes: int
    sampled: int
    """How many sources had only their headers and first rows read."""
    kept: int
    """How many datasets and recipes have their result from an earlier check."""
    revision: int
    """Of the Flow that was checked."""


def finding(node: Item | Recipe, kind: Kind, message: str, fix: Fix) -> CheckFinding:
    return CheckFinding(node=node.name, node_id=node.id, kind=kind, message=message, fix=fix)


def fault(node: Item | Recipe, error: UserError) -> CheckFinding:
    return finding(node, "broken", error.message, "open").but(field=error.field, line=error.line)
