"""The shape of a flow file."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BeforeValidator, Field, JsonValue
from pydantic.json_schema import models_json_schema

from flowstudio.core.data_checks import DataCheck
from flowstudio.core.names import Key, Name, TimeZone, Variables
from flowstudio.core.nodes import Described, Engine, Rebuild, Routine
from flowstudio.core.partitions.dependencies import Dependency
from flowstudio.core.partitions.dimensions import Partitioning
from flowstudio.core.schema import Schema, Text
from flowstudio.core.sources import Source
from flowstudio.core.values import Value
from flowstudio.recipes import TYPES


class _NullAllowed:
    def __get_pydantic_json_schema__(self, schema: Any, describe: Any) -> dict[str, Any]:
        return {"anyOf": [describe(schema), {"type": "null"}]}


T = TypeVar("T")
# In YAML, a key with nothing after it is null.
OrEmpty = Annotated[
    T, BeforeValidator(lambda value: {} if value is None else value), _NullAllowed()
]


class NodeEntry(Described):
    renamed_from: Name | None = None
    """Its name so far. The node keeps its data and history."""


class ZoneEntry(NodeEntry):
    name: Text = ""


class ItemEntry(NodeEntry):
    zone: Name | None = None
    rebuild: Rebuild | None = None
    """By default `explicit` for a model, and otherwise `normal`."""
    partitioning: Partitioning | None = None


class DatasetEntry(ItemEntry):
    virtual: bool = False
    """Whether it is not stored: its recipe is folded into the query of each reader."""
    source: Source | None = None
    columns: Schema | None = Field(default=None, alias="schema")
    checks: tuple[DataCheck, ...] = ()


class InputEntry(Value):
    item: Name
    alias: Name | None = Field(default=None, alias="as")


class RecipeEntry(NodeEntry):
    type: str
    inputs: tuple[
        Annotated[
            InputEntry,
            BeforeValidator(
                lambda value: {"item": value} if isinstance(value, str) else value,
                json_schema_input_type=str | InputEntry,
            ),
        ],
        ...,
    ]
    outputs: tuple[Name, ...]
    dependencies: OrEmpty[dict[Name, OrEmpty[dict[Text, Dependency]]]] = Field(default_factory=dict)
    """By an input's name, then by the name of its dimension."""
    settings: OrEmpty[dict[str, JsonValue]] = Field(default_factory=dict)
    engine: Engine | None = None
    """What runs its query. By default the project's."""


class ScenarioEntry(Routine):
    renamed_from: Name | None = None
    """Its name so far. The scenario keeps its runs."""


class FlowFile(Value):
    """A Flow Studio project."""

    format: Literal[1]
    key: Key
    """The project's id in commands and URLs."""
    name: Annotated[Text, Field(min_length=1, max_length=200)] | None = None
    description: Text = ""
    timezone: TimeZone = "UTC"
    variables: OrEmpty[Variables] = Field(default_factory=dict)
    engine: Engine = "duckdb"
    """What runs the queries of the recipes that choose none."""
    zones: OrEmpty[dict[Name, OrEmpty[ZoneEntry]]] = Field(default_factory=dict)
    datasets: OrEmpty[dict[Name, OrEmpty[DatasetEntry]]] = Field(default_factory=dict)
    folders: OrEmpty[dict[Name, OrEmpty[ItemEntry]]] = Field(default_factory=dict)
    models: OrEmpty[dict[Name, OrEmpty[ItemEntry]]] = Field(default_factory=dict)
    recipes: OrEmpty[dict[Name, RecipeEntry]] = Field(default_factory=dict)
    scenarios: OrEmpty[dict[Name, OrEmpty[ScenarioEntry]]] = Field(default_factory=dict)


def json_schema() -> dict[str, Any]:
    """With each recipe's settings described by its type."""
    models: list[type[Value]] = [FlowFile, *TYPES.values()]
    refs, schema = models_json_schema([(each, "validation") for each in models])
    definitions = schema["$defs"]
    recipe = definitions["RecipeEntry"]
    recipe["properties"]["type"]["enum"] = list(TYPES)
    recipe["allOf"] = [
        {
            "if": {"properties": {"type": {"const": name}}},
            "then": {
                "properties": {
                    "settings": {"anyOf": [refs[settings, "validation"], {"type": "null"}]}
                }
            },
        }
        for name, settings in TYPES.items()
    ]
    root = definitions.pop("FlowFile")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": definitions}
