"""What planning needs to know of the world outside the Flow."""

from dataclasses import dataclass
from typing import Protocol

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe, Scalar
from flowstudio.core.partitions import Slice
from flowstudio.core.schema import Schema
from flowstudio.core.values import Value


class BuildRecord(Value):
    """All that a partition's content depends on. While it stays the same, so would the content."""

    recipe: str
    variables: dict[str, Scalar]
    timezone: str
    settings: dict[str, str]
    """By item: a digest of its declared schema and read settings."""
    sources: dict[str, dict[str, str | None]]
    """By item and partition: a source's stamp, taken before it was read."""
    inputs: dict[str, dict[str, str | None]]
    """By item and partition: the digest of the content that was read."""


@dataclass(frozen=True)
class Stored:
    """A partition's current version."""

    content: str
    record: BuildRecord | None


@dataclass(frozen=True)
class Listing:
    """A source's partition, as far as it can be told without reading it."""

    stamp: str | None
    problem: str | None = None
    """Why it cannot be read."""


@dataclass(frozen=True)
class Logic:
    """What a recipe does, apart from how it is labelled."""

    fingerprint: str
    variables: frozenset[str]


class Facts(Protocol):
    def stored(self, where: Slice) -> Stored | None: ...

    def listing(self, flow: Flow, where: Slice) -> Listing: ...

    def logic(self, recipe: Recipe) -> Logic: ...

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken:
        """A schema for each output."""
