"""The whole effect of a propagation, as the panel, the API and `propagate --json` tell it."""

from typing import Literal

from flowstudio.core.schema import Difference
from flowstudio.core.values import Value

RecipeStatus = Literal["ok", "needs_update", "updated", "needs_run", "broken", "blocked"]
SourceStatus = Literal["ok", "needs_update", "updated", "broken"]
Decision = Literal["skip", "fine"]


class SchemaEffect(Value):
    item: str
    item_id: str
    difference: Difference
    """From its schema before the propagation."""


class Replacement(Value):
    item_id: str
    """The input that lacks the column."""
    before: str
    after: str


class Fault(Value):
    field: str | None
    """The setting at fault, such as `settings.keys.0`."""
    line: int | None
    column: str | None
    """One that it needs, and that its input has lost."""
    replacement: Replacement | None
    """A likely one, with which the recipe would work."""
    job: int | None
    """The job in which it failed."""


class MisfitCheck(Value):
    """A data check that does not fit the schema that its dataset, or the other one, gets."""

    item_id: str
    message: str


class RecipeEffect(Value):
    recipe: str
    recipe_id: str
    status: RecipeStatus
    message: str
    outputs: tuple[SchemaEffect, ...] = ()
    """Those whose schema changes, or has changed."""
    decision: Decision | None = None
    """Skipped, it stays as it is. Marked as fine, it also blocks nothing."""
    rewritten: bool = False
    """Whether its settings change, or have changed: by a rename or a refreshed list of values."""
    refreshes: bool = False
    """Whether accepting it also reads its pivot values from the data, which may add columns."""
    remark: str = ""
    """Such as the lines of Python that mention a renamed column."""
    remark_line: int | None = None
    fault: Fault | None = None
    misfit_checks: tuple[MisfitCheck, ...] = ()


class SourceEffect(Value):
    item: str
    item_id: str
    status: SourceStatus
    message: str
    difference: Difference | None
    misfit_checks: tuple[MisfitCheck, ...] = ()


class ColumnRenaming(Value):
    item: str
    """The dataset in which the new name first appears, by name or id."""
    before: str
    after: str


class RenameOffer(ColumnRenaming):
    item_id: str
    certain: bool
    """Whether a rename step or a hand edit says so. Otherwise it is a guess."""
    answer: Literal["confirmed", "declined", "applied"] | None
    """Once confirmed it shows in the effects. It is applied with the next accepted update."""
    rewrites: tuple[str, ...]
    """The ids of the recipes whose settings it changes."""


class Unpaired(Value):
    item_id: str
    lost: tuple[str, ...]
    gained: tuple[str, ...]
    """Those that first appear in this dataset."""
