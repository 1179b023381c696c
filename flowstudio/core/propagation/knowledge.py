"""What propagation needs to know of the world outside the Flow."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.propagation.rewrites import Rewrite
from flowstudio.core.schema import Renames, Schema


class Knowledge(Protocol):
    def detected(self, item: Item) -> Schema | DataError:
        """The schema that a source would take if it were detected again."""

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken | None:
        """A schema for each output, or None if only a run tells them."""

    def is_current(self, recipe: Recipe) -> bool:
        """Whether a build of its outputs, in the Flow as it is stored, would run nothing."""

    def keeps_values(self, recipe: Recipe) -> bool:
        """Whether its columns come from a list of values that can be refreshed."""

    def is_opaque(self, recipe: Recipe) -> bool:
        """Whether nothing tells how its outputs' columns follow from its inputs'."""

    def own_renames(self, recipe: Recipe) -> Renames:
        """Those that its settings spell out."""

    def rewritten(
        self, flow: Flow, recipe: Recipe, renames: Mapping[str, Renames]
    ) -> Rewrite | Broken:
        """`flow` has the inputs under their old names, and `renames` is by an input's id."""

    def renamed_formula(self, formula: str, columns: Schema, renames: Renames) -> str:
        """`columns` have the old names. A formula that cannot be rewritten stays as it is."""

    def misfit_checks(self, flow: Flow, item: Item) -> Sequence[Broken]:
        """Its data checks that do not fit the schemas of `flow`."""

    def earlier(self, item: str) -> Schema:
        """Its last schema with a column that it has lost since. Empty if there was none lately."""
