"""A source of files, uploaded or on the server."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from flowstudio.core.errors import DataError
from flowstudio.core.partitions import WHOLE
from flowstudio.core.planning.facts import Listing
from flowstudio.core.sources import FilesSource
from flowstudio.projects import sources
from flowstudio.projects.copies import Copier, import_keys
from flowstudio.projects.models import Version
from flowstudio.projects.origins.base import Origin
from flowstudio.projects.version_writing import Current
from flowstudio.projects.versions import numbered
from flowstudio.storage.listing import marker_stamp
from flowstudio.storage.pattern_listing import PatternListing
from flowstudio.storage.readers import Detection


class FileOrigin(Origin):
    @cached_property
    def _files(self) -> PatternListing:
        only = None if self.only is None else set(self.only)
        confinement = self.occasion.confinement(self.project)
        return sources.files_of(self.project, self.item, only, confinement=confinement)

    @cached_property
    def _copier(self) -> Copier:
        item = self.item if self.item.columns else self.item.but(columns=self.detect().schema)
        return Copier(self.project, item, self.settings.timezone, self.occasion.control)

    @cached_property
    def _parts(self) -> Mapping[str, Current]:
        return self._copier.parts(self._files.partitions[WHOLE])

    def detect(self) -> Detection:
        return sources.detect(self.project, self.item, self.settings.timezone)

    def listing(self) -> Listing:
        try:
            return self._list()
        except DataError as error:
            stamp = marker_stamp(
                sources.file_source(self.item), self.occasion.confinement(self.project)
            )
            return Listing({} if self.item.dimensions else {WHOLE: stamp}, problem=error.message)

    def _list(self) -> Listing:
        files, item = self._files, self._copier.item
        if not item.split_by_columns:
            stamps = {key: each.stamp for key, each in files.partitions.items()}
            return Listing(stamps, None, files.unmatched)
        if isinstance(item.source, FilesSource) and item.source.marker:
            return Listing(dict.fromkeys(self._parts, files.partitions[WHOLE].stamp))
        # By content, so that correcting one day in the file outdates one day.
        return Listing({key: each.content for key, each in self._parts.items()})

    def versions(self, partitions: Sequence[str]) -> list[Version]:
        if not self.item.split_by_columns:
            return self._copier.copies({each: self._files.partitions[each] for each in partitions})
        parts = self._parts
        try:
            return numbered([parts[each].version for each in partitions])
        except KeyError:
            self._copier.forget_lost_parts()
            self._parts = parts = self._copier.parts(self._files.partitions[WHOLE])
            return numbered([parts[each].version for each in partitions])

    def identities(self) -> dict[str, str]:
        return import_keys(self.item, self._files.partitions, self.settings.timezone)

    @classmethod
    def rows(cls, origins: Sequence[Origin]) -> dict[str, dict[str, int | None]]:
        rows: dict[str, dict[str, int | None]] = {}
        keys = {}
        for origin in origins:
            assert isinstance(origin, cls)
            if origin.item.split_by_columns:
                rows[origin.item.id] = {key: each.rows for key, each in origin._parts.items()}
            else:
                keys[origin.item.id] = origin.identities()
        copies = origins[0].project.versions.filter(item__in=keys).exclude(imported_from="")
        counted = dict(copies.values_list("imported_from", "rows"))
        return rows | {
            item: {p: counted.get(key) for p, key in each.items()} for item, each in keys.items()
        }
