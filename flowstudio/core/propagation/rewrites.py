"""What becomes of a recipe when columns of its inputs are renamed."""

from typing import NamedTuple

from flowstudio.core.nodes import Recipe
from flowstudio.core.schema import Renames


class Rewrite(NamedTuple):
    recipe: Recipe
    """On the renamed inputs it gives the values that it gave before, in the same places."""
    outputs: tuple[Renames, ...]
    """For each output: the columns whose names follow."""
    remark: str = ""
    """What its owner should know, such as the lines of Python that mention an old name."""
    line: int | None = None
    """Where in its code the remark first applies."""
