"""A build request, and the plan that answers it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from flowstudio.core.flow import Flow
from flowstudio.core.partitions import Slice
from flowstudio.core.planning.outdated import Why
from flowstudio.core.schema import Difference
from flowstudio.core.values import Value

Mode = Literal["only", "upstream", "upstream-all", "downstream", "outputs", "outputs-all"]


class BuildRequest(Value):
    targets: tuple[str, ...] = ()
    """Items or recipes, by name or id. A recipe stands for its outputs."""
    all: bool = False
    """In place of targets: the final items of the Flow, or of `zone`."""
    zone: str | None = None
    mode: Mode = "upstream"
    stop_at_zone: bool = False
    update_schemas: bool = False


@dataclass(frozen=True)
class Step:
    """A planned activity."""

    recipe: str
    partition: str
    outputs: tuple[str, ...]
    """Those that it publishes, which leaves out any that are held back."""
    reads: tuple[Slice, ...]
    why: Why
    needs: tuple[int, ...]
    """The positions of the steps that must end first."""


class Problem(Value):
    """A reason why a plan cannot run."""

    kind: Literal["target", "broken", "schema", "missing", "missing_explicit"]
    """`missing_explicit` is solved by adding the node to the targets, `schema` by updating."""
    node: str
    message: str


@dataclass(frozen=True)
class Plan:
    flow: Flow
    """As the job will run it: with updated schemas, if the request asked for that."""
    steps: tuple[Step, ...]
    held_back: Mapping[str, str]
    """Items that the mode reached but leaves alone, each with an explanation."""
    schema_updates: Mapping[str, Difference]
    problems: tuple[Problem, ...]
