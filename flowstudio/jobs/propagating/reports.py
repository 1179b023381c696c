"""A propagation as the API and `propagate --json` tell it."""

from datetime import datetime
from typing import Literal

from flowstudio.core.propagation.outlook import RecipeEffect, RenameOffer, SourceEffect
from flowstudio.core.schema import Text
from flowstudio.core.values import Value


class PropagationOptions(Value):
    rebuild_inputs: bool = True
    """Whether to build the inputs of pivots that keep a list of values, and refresh that list."""
    rebuild_runtime: bool = True
    """Whether to run the recipes whose schema only a run tells."""
    partitions: Text | None = None
    """A spec for the partitioned items that it builds. By default the latest of each."""


class OtherEdit(Value):
    summary: str
    author: str | None
    """Null for the command line."""
    at: datetime


class PropagationSummary(Value):
    id: int | None
    """Null in a dry run."""
    node: str
    """The id of the dataset or recipe that it starts from."""
    state: Literal["open", "running", "closed"]
    """An open one waits for you, or has nothing left to do."""


class PropagationReport(PropagationSummary):
    options: PropagationOptions
    build: bool
    """Whether it was last asked to build all final items downstream."""
    message: str
    """Why it stopped, if no recipe tells: a refused or failed build, an abort or an undo."""
    source: SourceEffect | None
    """If it starts from one."""
    recipes: list[RecipeEffect]
    """In dependency order."""
    renames: list[RenameOffer]
    jobs: list[int]
    """Those that it has started. While it runs, it waits for the last."""
    built: bool
    """Whether the last of them built the final items, and succeeded."""
    edits: list[OtherEdit]
    """The latest other changes to the Flow since it began. The effects allow for them."""
    can_undo: bool
    effect: str
    """Stands for the updates that are shown. Send it back to accept just these."""
