"""The things that a Flow is made of. Ids are permanent; names are labels."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, model_validator

from flowstudio.core.data_checks import DataCheck
from flowstudio.core.names import Id, Name, ProjectName, TimeZone, Variables
from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.partitions.patterns import check_marker, pattern_of
from flowstudio.core.scenarios.reporters import Reporter
from flowstudio.core.scenarios.steps import ScenarioStep
from flowstudio.core.scenarios.triggers import Trigger
from flowstudio.core.schema import Schema, Text
from flowstudio.core.sources import FilesSource, Source, SqlSource
from flowstudio.core.statements import variables_in
from flowstudio.core.values import UNTAGGED, Value

Rebuild = Literal["normal", "explicit", "protected"]
ItemKind = Literal["dataset", "folder", "model"]
Engine = Literal["duckdb", "spark"]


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
    virtual: bool = False
    """Whether a dataset is not stored: its recipe is folded into the query of each reader."""
    source: Source | None = None
    partitioning: Partitioning | None = None
    columns: Schema | None = Field(default=None, alias="schema")
    """The declared schema. Left out, a new dataset takes the detected or inferred one."""
    checks: tuple[DataCheck, ...] = ()
    """A dataset's data checks."""

    @property
    def is_checked(self) -> bool:
        return any(each.enabled for each in self.checks)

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
        if self.kind != "dataset" and self.checks:
            raise ValueError(f"a {self.kind} has no rows, and so no data checks")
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
    engine: Engine | None = None
    """What runs its query. By default the project's."""


class Routine(Value):
    """What a scenario does, when, and who hears of it."""

    description: Text = ""
    tags: tuple[Text, ...] = ()
    active: bool = True
    """Whether its triggers fire. It can always be run on request."""
    triggers: tuple[Trigger, ...] = ()
    steps: tuple[ScenarioStep, ...] = ()
    reporters: tuple[Reporter, ...] = ()


class Scenario(Routine):
    kind: Literal["scenario"]
    id: Id
    name: Name

    @property
    def position(self) -> None:
        """It is not drawn on the canvas."""


class ProjectSettings(Value):
    name: ProjectName
    description: Text = ""
    timezone: TimeZone = "UTC"
    variables: Variables = Field(default_factory=dict)
    engine: Engine = "duckdb"
    """What runs the queries of the recipes that choose none."""


Node = Annotated[Item | Recipe | Zone | Scenario, Field(discriminator="kind"), UNTAGGED]
