"""Reading and writing a project's datasets and folders from a notebook or a script."""

import tempfile
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from duckdb import DuckDBPyRelation

from flowstudio.core.flow import Flow
from flowstudio.core.names import Scalar
from flowstudio.core.nodes import Item
from flowstudio.core.schema import shape
from flowstudio.projects import models
from flowstudio.projects.folders.filling import store_files
from flowstudio.projects.folders.reading import located, read_chosen_files
from flowstudio.projects.outside import store_written, target_of
from flowstudio.projects.reading import flow_to_read, named_or_all, read_named
from flowstudio.sdk.folders import FolderReader, FolderWriter
from flowstudio.sdk.reading import Readable
from flowstudio.sdk.startup import apart
from flowstudio.sdk.writing import Writer
from flowstudio.storage.folders import files_below
from flowstudio.storage.holds import Hold


class Project:
    """Each call sees the project as it is then."""

    def __init__(self, key: str) -> None:
        self.key = key
        self._stored = apart(lambda: models.find_project(key))

    def _flow(self) -> Flow:
        return apart(lambda: flow_to_read(self._stored))

    @property
    def datasets(self) -> list[str]:
        return sorted(each.name for each in self._flow().items.values() if each.kind == "dataset")

    @property
    def folders(self) -> list[str]:
        return sorted(each.name for each in self._flow().items.values() if each.kind == "folder")

    @property
    def variables(self) -> dict[str, Scalar]:
        return dict(self._flow().settings.variables)

    def dataset(self, name: str, partitions: str | None = None) -> "Dataset":
        """`partitions` is a spec. Without one, all that exist are read."""
        return Dataset(self, self._flow().find_dataset(name), partitions)

    def folder(self, name: str, partitions: str | None = None) -> FolderReader:
        """Its files as they are now. `partitions` is a spec: by default all that exist."""
        flow, stored = self._flow(), self._stored
        item = flow.find_folder(name)
        with Hold(settings.HOME):
            places = located(
                stored, apart(lambda: read_chosen_files(stored, flow, item, partitions))
            )
            hold = Hold(settings.HOME, (path for each in places.values() for path in each.values()))
        return FolderReader(item.name, places, hold=hold)

    @contextmanager
    def write_folder(self, name: str, partitions: str | None = None) -> Iterator[FolderWriter]:
        """What the block writes takes the place of the present files, unless it raises."""
        flow, stored = self._flow(), self._stored
        item = flow.find_folder(name)
        partition = apart(lambda: target_of(stored, flow, item, partitions))
        (scratch := stored.sandbox.spill).mkdir(parents=True, exist_ok=True)
        with Hold(settings.HOME), tempfile.TemporaryDirectory(dir=scratch) as folder:
            yield (writer := FolderWriter(item.name, Path(folder) / "files"))
            files = files_below(item.name, *writer._finish())
            apart(lambda: store_files(stored, item, partition, files))
        if item.rebuild == "normal" and item.id in flow.parents:
            warnings.warn(
                f"The next build of {item.name} replaces these files with those of its recipe. "
                "To keep them, write-protect it.",
                stacklevel=3,
            )

    def __repr__(self) -> str:
        return f"<project {self.key}>"


class Dataset(Readable):
    def __init__(self, project: Project, item: Item, spec: str | None) -> None:
        self.name = item.name
        self._project, self._stored, self._id, self._spec = project, project._stored, item.id, spec

    def _now(self) -> tuple[Flow, Item]:
        flow = self._project._flow()
        return flow, flow.find_dataset(self._id if self._id in flow.items else self.name)

    def _query(self) -> tuple[str, str]:
        flow, item = self._now()
        reading = apart(lambda: read_named(self._stored, flow, item, self._spec))
        self._warn_of(reading.warnings)
        return reading.query, flow.settings.timezone

    @contextmanager
    def _result(self) -> Iterator[DuckDBPyRelation]:
        with Hold(settings.HOME), super()._result() as result:
            yield result

    def _warn(self, text: str) -> None:
        warnings.warn(text, stacklevel=2)

    def _warn_of(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._warn(text)

    def partitions(self) -> list[str]:
        """The ids of those that it would read. Each is a spec for that one."""
        flow, item = self._now()
        with Hold(settings.HOME):  # A source may have to be split first.
            named = apart(lambda: named_or_all(self._stored, flow, item, self._spec))
        return [*filter(None, named)]

    def write(self, data: object, *, update_schema: bool = False) -> None:
        """Publishes a new version, whole or not at all, in place of the present rows.

        `data` is a pandas or polars frame, an Arrow table, or an iterator of them. Columns that
        differ from the declared ones are refused, unless `update_schema` declares them.
        """
        flow, item = self._now()
        partition = apart(lambda: target_of(self._stored, flow, item, self._spec))
        (scratch := self._stored.sandbox.spill).mkdir(parents=True, exist_ok=True)
        with (
            Hold(settings.HOME),
            tempfile.TemporaryDirectory(dir=scratch) as folder,
            closing(Writer(item.name, Path(folder), dict(shape(item.columns or ())), {})) as writer,
        ):
            writer.write(data)
            files = writer.finish()
            where = (self._stored, flow, item, partition)
            self._warn_of(apart(lambda: store_written(*where, files, update_schema)))
        if item.rebuild == "normal" and item.id in flow.parents:
            self._warn(
                f"The next build of {item.name} replaces these rows with those of its recipe. "
                "To keep them, write-protect it."
            )

    def __repr__(self) -> str:
        return f"<dataset {self.name}{f' {self._spec}' if self._spec else ''}>"
