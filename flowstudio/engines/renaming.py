"""Rewriting a recipe for renamed columns of its inputs."""

from collections.abc import Mapping

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.propagation.rewrites import Rewrite
from flowstudio.core.schema import Renames
from flowstudio.engines.connections import Sandbox


def rewritten(
    sandbox: Sandbox, flow: Flow, recipe: Recipe, renames: Mapping[str, Renames]
) -> Rewrite | Broken:
    """`flow` has the inputs under their old names, and `renames` is by an input's id.

    `Broken` says why the recipe is left as it is: it does not fit the old names either, or no
    settings would give the same values.
    """
    raise NotImplementedError
