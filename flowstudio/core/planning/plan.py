"""A build request, and the plan that answers it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import Field

from flowstudio.core.flow import Flow
from flowstudio.core.planning.facts import Reads
from flowstudio.core.planning.modes import Mode
from flowstudio.core.planning.outdated import Why
from flowstudio.core.schema import Difference
from flowstudio.core.values import Value


class BuildRequest(Value):
    targets: tuple[str, ...] = ()
    """Items or recipes, by name or id. A recipe stands for its outputs."""
    all: bool = False
    """In place of targets: the final items of the Flow, or of `zone`."""
    zone: str | None = None
    mode: Mode = "upstream"
    partitions: str | None = None
    """A spec for the partitioned targets, or in the `outputs` modes for the final items."""
    partitions_by_item: dict[str, str] = Field(default_factory=dict)
    """In place of `partitions`, for these items: by name or id."""
    skip_missing: bool = False
    """Whether to leave out the partitions whose inputs have gaps, and build the others."""
    stop_at_zone: bool = False
    update_schemas: bool = False

    @property
    def forced(self) -> bool:
        return self.mode not in ("upstream", "outputs")


class Step(NamedTuple):
    """A planned activity."""

    recipe: str
    partition: str
    outputs: tuple[str, ...]
    """Those that it publishes, which leaves out any that are held back."""
    reads: Reads
    why: Why
    needs: tuple[int, ...]
    """The positions of the steps that must end first."""


class Problem(Value):
    """A reason why a plan cannot run."""

    kind: Literal[
        "target",
        "partitions",
        "broken",
        "schema",
        "gap",
        "missing",
        "missing_explicit",
        "data_check",
    ]
    """`partitions` is solved by another spec, `gap` by `skip_missing`, `schema` by updating, and
    `missing_explicit` by adding the node to the targets. `data_check` is one that does not fit."""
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
    warnings: tuple[str, ...]
    specs: Mapping[str, str | None]
    """The items whose partitions the request names, each with its spec."""
    deferred: frozenset[str]
    """Recipes behind a redispatch that is planned. Their steps go by its present partitions."""
