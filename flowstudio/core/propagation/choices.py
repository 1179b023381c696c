"""What a propagation remembers between its steps. All else follows from the Flow."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.propagation.outlook import Decision
from flowstudio.core.schema import Schema, Text, shape
from flowstudio.core.values import Value, digest


class PropagationOptions(Value):
    rebuild_inputs: bool = True
    """Whether to build the inputs of pivots that keep a list of values, and refresh that list."""
    rebuild_runtime: bool = True
    """Whether to run the recipes whose schema only a run tells."""
    partitions: Text | None = None
    """A spec for the partitioned items that it builds. By default the latest of each."""


class Mark(Value):
    """Something known of a recipe. It lapses when the recipe or the schema of an input changes."""

    stamp: str
    what: Decision | Literal["built", "refreshed", "refused", "failed"]
    """`built`: what it needed has run. `refused`: that could not be started."""
    message: str = ""
    job: int | None = None


def stamp_of(flow: Flow, recipe: Recipe) -> str:
    return digest([recipe.settings, [shape(each.columns or ()) for each in flow.inputs(recipe)]])


class Answer(Value):
    item: str
    before: str
    after: str
    confirmed: bool
    certain: bool = False
    revision: int | None = None
    """That of the change which applied it."""
    rewrites: tuple[str, ...] = ()


class KeptRemark(Value):
    settings: str
    """A digest of the recipe's, which it is about."""
    text: str
    line: int | None


class Choices(Value):
    """The marks and remarks are by recipe."""

    options: PropagationOptions = PropagationOptions()
    answers: tuple[Answer, ...] = ()
    decisions: dict[str, Mark] = Field(default_factory=dict)
    outcomes: dict[str, Mark] = Field(default_factory=dict)
    remarks: dict[str, KeptRemark] = Field(default_factory=dict)


@dataclass(frozen=True)
class Done:
    """What a propagation has stored, and nobody has undone."""

    schemas: Mapping[str, Schema] = field(default_factory=dict)
    """By dataset: the one that it had before."""
    recipes: frozenset[str] = frozenset()
    revisions: frozenset[int] = frozenset()
