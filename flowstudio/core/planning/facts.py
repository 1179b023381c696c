"""What planning needs to know of the world outside the Flow."""

from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, NotRequired, Protocol, TypedDict

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.schema import Schema

Reads = Mapping[str, Sequence[str]]
"""By input: the ids of the partitions that one activity reads, in order."""


class ColumnRecord(TypedDict):
    """The part of its inputs that a recipe read. Both are empty if it reads all, come what may."""

    declared: str
    """A digest of the inputs' settings, with only the columns that it reads."""
    values: dict[str, dict[str, str]]
    """By input and column: a digest over the partitions read. A source's are empty."""


class BuildRecord(TypedDict):
    """All that a partition's content depends on. While it stays the same, so would the content."""

    recipe: str
    variables: dict[str, str]
    """As JSON text, since 1 equals true in Python."""
    timezone: str
    settings: dict[str, str]
    """By item: a digest of its declared schema, partitioning and read settings."""
    sources: dict[str, dict[str, str | None]]
    """By item and partition: a source's stamp, taken before it was read."""
    inputs: dict[str, dict[str, str | None]]
    """By item and partition: the digest of the content that was read."""
    columns: NotRequired[ColumnRecord]
    """Where `settings` or `inputs` differ, this tells whether it matters."""
    folded: NotRequired[dict[str, "BuildRecord"]]
    """By the virtual datasets that were folded into its query: a record for each."""
    routes: NotRequired[str]
    """In such a record: a digest of which of its partitions read what."""
    yields: NotRequired[str]
    """For a redispatch: a digest of the partitions that it left."""
    displaced: NotRequired[str]
    """While a restored version stands in its place: a digest of what the build gave."""


class Stored(NamedTuple):
    """A partition's current version."""

    content: str
    record: BuildRecord | None


class Measured(NamedTuple):
    """What a dataset's version holds."""

    schema: Schema
    rows: int
    digests: Mapping[str, str]


class ColumnsRead(NamedTuple):
    """With the same of these, in the same order, a recipe does the same."""

    names: Mapping[str, Collection[str]]
    """By input."""
    gives: str
    """A digest of the schemas that it gives."""


@dataclass(frozen=True)
class Listing:
    """A source's partitions."""

    stamps: Mapping[str, str | None]
    """By id. Each changes when its partition counts as changed."""
    problem: str | None = None
    """Why it cannot be read."""
    unmatched: Sequence[str] = ()
    """Files that its pattern does not match."""


@dataclass(frozen=True)
class Logic:
    """What a recipe does, apart from how it is labelled."""

    fingerprint: str
    variables: frozenset[str]
    redispatch: bool = False
    dimensions: frozenset[str] = frozenset()
    """Those whose value it uses, as `${partition.NAME}`."""
    runtime_schema: bool = False
    picks_variables: bool = False
    """Whether only a run tells which other variables it reads."""


class Call(NamedTuple):
    """A Python dependency function, and the place where it stands."""

    recipe: str
    item: str
    dimension: str


class Facts(Protocol):
    @property
    def now(self) -> datetime: ...

    def stored(self, item: Item) -> Mapping[str, Stored]:
        """By partition."""

    def measured(self, item: Item, partition: str) -> Measured:
        """For a stored partition of a dataset. Dearer than `stored`."""

    def columns_read(
        self, flow: Flow, recipe: Recipe, wanted: Collection[str] | None = None
    ) -> ColumnsRead | None:
        """None if it reads all, or may. `wanted` is what is read of its virtual output."""

    def set_aside(self, item: Item) -> Container[str]:
        """The partitions that were built under other dimensions."""

    def redispatched(self, item: Item) -> BuildRecord | None:
        """The record of the last redispatch into it."""

    def listing(self, flow: Flow, item: Item) -> Listing: ...

    def logic(self, flow: Flow, recipe: Recipe) -> Logic: ...

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken | None:
        """A schema for each output, or None if only a run tells them."""

    def misfit_checks(self, flow: Flow, item: Item) -> Sequence[Broken]:
        """Its data checks that do not fit the declared schemas."""

    def returned(
        self, flow: Flow, call: Call, targets: Sequence[str]
    ) -> Mapping[str, Sequence[str | None]]:
        """By target: the function's values, where they are known. Raises `Broken`."""
