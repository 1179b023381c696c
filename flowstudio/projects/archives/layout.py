"""What an archive holds. docs/sources/archives.md describes it.

Archives outlive releases: raise `FORMAT` for any change that would give an old one a new meaning,
and keep reading the old ones.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Annotated, Any, Literal, Self

from pydantic import AfterValidator, AwareDatetime, Field, model_validator

from flowstudio.core.flow import Flow
from flowstudio.core.names import Id, Key
from flowstudio.core.nodes import Node, ProjectSettings
from flowstudio.core.partitions.ids import storable_id
from flowstudio.core.sources import Upload, UploadSource
from flowstudio.core.values import Value

FORMAT = 1
MANIFEST = "archive.json"
FLOW_FILE = "flow.yaml"
FLOW = "flow.json"
PARTITIONS = "partitions.jsonl"
MEMOS = "memos.json"
DOCUMENTS = (MANIFEST, FLOW_FILE, FLOW, PARTITIONS, MEMOS)

MAX_FILES = 1_000_000
MAX_DOCUMENT_BYTES = 128 * 10**6
"""For what is read whole: a JSON file, or a line of `PARTITIONS`."""

_VERSION_FILE = r"[a-z0-9]{1,32}/[0-9a-f]{32}(\.[a-z]{1,16})?"
STORED_FILE = re.compile(rf"uploads/[0-9a-f]{{32}}|versions/{_VERSION_FILE}")
"""A file's name in an archive, which is also its path in a project's store."""


def _version_file(name: str) -> str:
    if not re.fullmatch(_VERSION_FILE, name):
        raise ValueError(f'"{name[:100]}" is not the name of a file in the project')
    return name


Count = Annotated[int, Field(ge=0, lt=2**63)]
Digest = Annotated[str, Field(max_length=32)]
VersionFile = Annotated[str, AfterValidator(_version_file)]


class Manifest(Value):
    archive: Literal["flowstudio"]
    format: Literal[1]
    release: Annotated[str, Field(max_length=50)]
    created_at: AwareDatetime
    key: Key
    data: bool


class ArchivedFlow(Value):
    settings: ProjectSettings
    nodes: list[Node]

    def plain(self) -> dict[str, Any]:
        """Without the engines that nobody chose, so that a release without Spark can read it."""
        data = super().plain()
        if self.settings.engine == "duckdb":
            del data["settings"]["engine"]
        for node in data["nodes"]:
            if node.get("engine") is None:
                node.pop("engine", None)
        return data


class ArchivedVersion(Value):
    """Each is the field of `Version` with that name."""

    files: list[VersionFile]
    columns: list[Annotated[list[str], Field(min_length=2, max_length=3)]] = Field(alias="schema")
    rows: Count
    digests: dict[str, str]
    content: Digest
    entries: list[tuple[str, Count, str, VersionFile]] | None
    size: Count | None
    warnings: list[str]
    created_at: AwareDatetime


class ArchivedColumns(Value):
    """A `ColumnRecord`."""

    declared: str
    values: dict[str, dict[str, str]]


class ArchivedRecord(Value):
    """A `BuildRecord`, with null for the keys that it lacks."""

    recipe: str
    variables: dict[str, str]
    timezone: str
    settings: dict[str, str]
    sources: dict[str, dict[str, str | None]]
    inputs: dict[str, dict[str, str | None]]
    columns: ArchivedColumns | None = None
    folded: "dict[str, ArchivedRecord] | None" = None
    routes: str | None = None
    yields: str | None = None
    displaced: str | None = None


class ArchivedPartition(Value):
    """Each is the field of `Partition` with that name."""

    item: Id
    layout: Digest
    partition: Annotated[str, AfterValidator(storable_id)]
    record: ArchivedRecord | None
    version: ArchivedVersion | None

    @model_validator(mode="after")
    def _has_its_own_files(self) -> Self:
        for file in self.version.files if self.version else ():
            if not file.startswith(f"{self.item}/"):
                raise ValueError(f"the file {file} belongs to another item")
        return self

    @property
    def stored_files(self) -> list[str]:
        return [f"versions/{file}" for file in self.version.files] if self.version else []


class ArchivedMemos(Value):
    """Each field holds the memos whose keys start with its name, by the rest of their keys."""

    returned: dict[Digest, dict[str, list[str | None]]] = Field(default_factory=dict)
    spec: dict[Id, str] = Field(default_factory=dict)


VERSION_FIELDS = tuple(each.alias or name for name, each in ArchivedVersion.model_fields.items())


@dataclass(frozen=True)
class Snapshot:
    """A project at one moment, but for its stored files, which never change."""

    key: str
    flow: Flow
    data: bool
    memos: ArchivedMemos
    lines: IO[bytes]
    """A temporary file with the content of `PARTITIONS`, since that may not fit in memory."""
    files: dict[str, int]
    """The size of each stored file."""

    def partitions(self) -> Iterator[ArchivedPartition]:
        self.lines.seek(0)
        return map(ArchivedPartition.model_validate_json, self.lines)


def uploads_of(flow: Flow) -> Iterator[tuple[str, Upload, str]]:
    """The name of each one's dataset, the upload, and its stored file."""
    for item in flow.items.values():
        for upload in item.source.files if isinstance(item.source, UploadSource) else ():
            yield item.name, upload, f"uploads/{upload.id}"
