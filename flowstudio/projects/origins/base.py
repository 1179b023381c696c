"""What every kind of source can do."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from flowstudio.core.nodes import Item, ProjectSettings
from flowstudio.core.planning.facts import Listing
from flowstudio.core.schema import Schema
from flowstudio.engines.control import Control
from flowstudio.projects import sources
from flowstudio.projects.allowed_folders import confinement_of
from flowstudio.projects.models import Project, Version
from flowstudio.storage.confinement import Confinement
from flowstudio.storage.readers import Detection

Haste = Literal["fresh", "recent", "hurried"]
"""For a source that is slow to ask. `recent` takes an answer from a moment ago, and `hurried`
also gives up waiting."""


@dataclass(frozen=True)
class Occasion:
    """What sources are looked at for."""

    haste: Haste = "fresh"
    control: Control = field(default_factory=Control)
    job: int | None = None
    forced: bool = False
    _confinements: dict[int, Confinement] = field(default_factory=dict, init=False)

    def confinement(self, project: Project) -> Confinement:
        """Looked up once for all sources."""
        if project.pk not in self._confinements:
            self._confinements[project.pk] = confinement_of(project)
        return self._confinements[project.pk]


@dataclass
class Origin(ABC):
    """One look at a source: what it finds once, it keeps."""

    project: Project
    item: Item
    settings: ProjectSettings
    occasion: Occasion = field(default_factory=Occasion)
    only: Collection[str] | None = None
    """The partitions that matter, where not all do."""

    @abstractmethod
    def detect(self) -> Detection:
        """What it holds. A column that is declared goes by its declared name, aliases and all."""

    @abstractmethod
    def listing(self) -> Listing:
        """Tells why it cannot be read, and does not raise."""

    @abstractmethod
    def versions(self, partitions: Sequence[str]) -> list[Version]:
        """A typed copy of each of these listed partitions."""

    @abstractmethod
    def identities(self) -> Mapping[str, object]:
        """By partition: JSON that changes whenever `versions` may give other rows."""

    @classmethod
    @abstractmethod
    def rows(cls, origins: Sequence["Origin"]) -> dict[str, dict[str, int | None]]:
        """For readable sources of this kind, by item and partition. None where not yet known."""

    def prepare(self) -> None:  # noqa: B027
        """Starts on the listing, so that several slow sources are waited for together."""

    def read_at(self, versions: Sequence[Version]) -> datetime | None:
        """When the oldest of these copies was made, if it can have fallen behind unnoticed."""
        return None

    def refresh(self) -> None:  # noqa: B027
        """Makes the next read see the data as it is now, where it would not by itself."""

    def redetected(self) -> Schema:
        """The schema that it would take if it were detected again."""
        return sources.redetected(self.item, self.detect())
