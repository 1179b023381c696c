"""The things that a Flow is made of. Ids are permanent; names are labels."""

import re
import secrets
from functools import cache
from typing import Annotated, Any, Literal, Self
from zoneinfo import available_timezones

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
    model_validator,
)

from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.partitions.patterns import check_marker, pattern_of
from flowstudio.core.schema import Schema, Text
from flowstudio.core.sources import FilesSource, Source, SqlSource
from flowstudio.core.statements import variables_in
from flowstudio.core.values import UNTAGGED, Value


def new_id() -> str:
    return secrets.token_hex(6)


def _valid_name(name: str) -> str:
    if not re.fullmatch(r"\w[^/\\]{0,99}", name) or name != name.strip() or not name.isprintable():
        raise ValueError(
            f'"{name}" cannot be a name. Start with a letter or digit, use at most 100 '
            "characters, and leave out slashes and spaces at the end"
        )
    return name


def _valid_key(key: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,49}", key):
        raise ValueError(f'"{key}" cannot be a key. Use up to 50 letters, digits, _ and -')
    return key


def _valid_variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(
            f'"{name}" cannot name a variable. Use letters, digits and _, and no digit first'
        )
    return name


@cache
def _timezones() -> set[str]:
    """Without the host's own files, such as localtime and posix/UTC, which DuckDB does not know."""
    return available_timezones() - {"localtime"}


def _valid_timezone(name: str) -> str:
    if name != "UTC" and name not in _timezones():
        raise ValueError(f'"{name}" is not a time zone. Write it like Europe/Berlin')
    return name


def _single_value(value: object) -> object:
    if isinstance(value, list | tuple | dict):
        raise ValueError("should be text, a number, true or false")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise ValueError("is too large for an integer. Write it as text, in quotes")
    return value


Id = Annotated[str, Field(pattern=r"^[a-z0-9]{1,32}$")]
Name = Annotated[str, AfterValidator(_valid_name)]
Key = Annotated[str, AfterValidator(_valid_key)]
ProjectName = Annotated[Text, Field(min_length=1, max_length=200)]
TimeZone = Annotated[str, AfterValidator(_valid_timezone)]
Scalar = Annotated[bool | int | float | Text | None, BeforeValidator(_single_value)]
Variables = dict[Annotated[str, AfterValidator(_valid_variable)], Scalar]
Rebuild = Literal["normal", "explicit", "protected"]
ItemKind = Literal["dataset", "folder", "model"]


class Position(Value):
    x: Annotated[int, Field(gt=-(2**31), lt=2**31)]
    y: Annotated[int, Field(gt=-(2**31), lt=2**31)]


class Described(Value):
    """What tells people about a node, and has no effect on its data."""

    description: Text = ""
    tags: tuple[Text, ...] = ()
    position: Position | None = None


class Zone(Described):
    kind: Literal["zone"]
    id: Id
    name: Name
    """Its key in the flow file."""
    title: Text = ""
    """Shown on the canvas in place of the name."""

    @property
    def label(self) -> str:
        return self.title or self.name


def default_rebuild(kind: object) -> Rebuild:
    return "explicit" if kind == "model" else "normal"


class Item(Described):
    kind: ItemKind
    id: Id
    name: Name
    zone: Id | None = None
    rebuild: Rebuild = "normal"
    source: Source | None = None
    partitioning: Partitioning | None = None
    columns: Schema | None = Field(default=None, alias="schema")
    """The declared schema. Left out, a new dataset takes the detected or inferred one."""

    @property
    def dimensions(self) -> tuple[Dimension, ...]:
        return self.partitioning.dimensions if self.partitioning else ()

    @property
    def split_by_columns(self) -> bool:
        """Whether it is a source whose partitions only its rows tell."""
        return bool(self.partitioning and self.source and self.source.pattern is None)

    @property
    def variables(self) -> frozenset[str]:
        """Those of the project that a source's rows depend on."""
        query = self.source.query if isinstance(self.source, SqlSource) else None
        return variables_in(query or "")

    @property
    def missing_as_empty(self) -> bool:
        return self.partitioning is not None and self.partitioning.missing_as_empty

    @model_validator(mode="before")
    @classmethod
    def _rebuild_by_kind(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return {"rebuild": default_rebuild(data.get("kind")), **data}
        return data

    @model_validator(mode="after")
    def _fits_kind(self) -> Self:
        if self.kind == "model" and self.rebuild == "protected":
            raise ValueError("a model cannot be write-protected; make it explicit instead")
        if self.kind != "dataset" and (self.source or self.columns):
            raise ValueError(f"a {self.kind} has neither a source nor a schema")
        if self.source and self.source.pattern:
            pattern_of(self.source.pattern, self.dimensions)
        if isinstance(self.source, FilesSource) and self.source.marker:
            check_marker(self.source.marker, self.dimensions, has_pattern=bool(self.source.pattern))
        return self


class Input(Value):
    item: Id
    alias: Name
    """What the recipe calls the item. It stays when the item is renamed."""


class Recipe(Described):
    kind: Literal["recipe"]
    id: Id
    name: Name
    type: str
    inputs: tuple[Input, ...]
    outputs: tuple[Id, ...]
    dependencies: dict[Id, dict[Text, Dependency]] = Field(default_factory=dict)
    """By an input's id, then by the name of its dimension. Those left out take the default."""
    settings: dict[str, JsonValue] = Field(default_factory=dict)


class ProjectSettings(Value):
    name: ProjectName
    description: Text = ""
    timezone: TimeZone = "UTC"
    variables: Variables = Field(default_factory=dict)


Node = Annotated[Item | Recipe | Zone, Field(discriminator="kind"), UNTAGGED]
