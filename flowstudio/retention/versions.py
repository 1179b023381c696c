"""Which of a project's versions are in use, and removing the rows of those that have expired."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from flowstudio.core.errors import UserError
from flowstudio.core.nodes import Item
from flowstudio.core.sources import SqlSource
from flowstudio.jobs.models import ACTIVE
from flowstudio.projects import events
from flowstudio.projects.flows import load
from flowstudio.projects.models import Partition, Project, Version, in_chunks
from flowstudio.projects.origins import origin_of
from flowstudio.projects.version_writing import Current
from flowstudio.retention.rules import Retention, days_before, retention_of


class _Row(NamedTuple):
    pk: int
    partition: str
    imported_from: str
    job: int | None
    size: int | None
    unused_since: datetime | None
    removed_before: int


class Expired(NamedTuple):
    versions: list[int]
    """Those that were removed, or in a dry run would be."""
    files: set[str]
    """Theirs. Other versions may list them too."""
    waiting: int


def expire_versions(project: Project, horizon: datetime | None) -> Expired:
    """Removes those that were out of use before `horizon`. Without one, it is a dry run."""
    pointed = Exists(Partition.objects.filter(version=OuterRef("pk")))
    doubtful = project.versions.filter(~pointed | Q(unused_since__isnull=False))
    gone: list[int] = []
    files: set[str] = set()
    waiting = 0
    for key in [*doubtful.values_list("item", flat=True).distinct()]:
        flow, revision = load(project)
        item, wanted = flow.items.get(key), None
        if item and item.source and item.columns and not isinstance(item.source, SqlSource):
            with suppress(UserError):  # It lists files, so it is done before the lock is taken.
                wanted = {*origin_of(project, item, flow.settings).identities().values()}
        with transaction.atomic():
            locked = events.lock(project.pk)
            if locked.revision != revision:
                item, wanted = load(locked).flow.items.get(key), None
            own = _Versions.of(locked, key, item, wanted)
            due = [*own.due(retention_of(locked))]
            if horizon:
                own.mark()
                ripe = [row for row in due if row.unused_since and row.unused_since < horizon]
                waiting += len(due) - len(ripe)
                due = ripe
            for chunk in in_chunks(row.pk for row in due):
                listed = Version.objects.filter(pk__in=chunk).values_list("files", flat=True)
                files.update(file for each in listed for file in each)
            if horizon and due:
                own.remove({row.pk for row in due})
            gone += [row.pk for row in due]
    return Expired(gone, files, waiting)


@dataclass(frozen=True)
class _Versions:
    """Those of one item, oldest first, as they are while its project is locked."""

    item: Item | None
    rows: Sequence[_Row]
    current: Collection[int]
    """Also under dimensions that were set aside, and of a deleted item: an undo brings it back."""
    used: Collection[int]
    now: datetime

    @classmethod
    def of(
        cls, locked: Project, key: str, item: Item | None, wanted: Collection[object] | None
    ) -> "_Versions":
        """`wanted` has the keys of a source's copies for its files as they are, if it is known."""
        own = locked.versions.filter(item=key)
        rows = [_Row(*each) for each in own.order_by("pk").values_list(*_Row._fields)]
        pointers = locked.partitions.filter(item=key, version__isnull=False)
        current = {*pointers.values_list("version", flat=True)}
        active = {*locked.jobs.filter(state__in=ACTIVE).values_list("pk", flat=True)}
        used = current | {row.pk for row in rows if row.job in active}
        indexes = {*own.filter(parts__isnull=False).values_list("pk", flat=True)}
        if item and item.source:
            copies = [row for row in rows if row.imported_from not in ("", "part")]
            if wanted is None:
                used.update({row.partition: row.pk for row in copies}.values())
            else:
                used.update(row.pk for row in copies if row.imported_from in wanted)
            if indexes and item.split_by_columns:
                used.add(max(indexes))  # The next split takes its unchanged parts from it.
        for chunk in in_chunks(indexes & used):
            for parts in own.filter(pk__in=chunk).values_list("parts", flat=True):
                used.update(Current(*each).version for each in (parts or {}).values())
        return cls(item, rows, current, used, timezone.now())

    def due(self, rules: Retention) -> Iterator[_Row]:
        built = defaultdict(list)
        for row in self.rows:
            if not row.imported_from:
                built[row.partition].append(row)
            elif row.pk not in self.used:
                yield row
        if (limit := days_before(self.now, rules.version_days)) is None:
            return
        for rows in built.values():
            earlier = [row for row in reversed(rows) if row.pk not in self.current]
            if len(earlier) < len(rows):
                # The newest stays too, so that the next version does not take its number.
                earlier = [row for row in earlier[rules.version_count :] if row is not rows[-1]]
            for row in earlier:
                old = (row.unused_since or self.now) <= limit
                if old and row.pk not in self.used and not self._is_precious(row, rules):
                    yield row

    def _is_precious(self, row: _Row, rules: Retention) -> bool:
        # Of a deleted item, a model's version cannot be told from a folder's.
        is_model = self.item.kind == "model" if self.item else row.size is not None
        return (rules.keep_models and is_model) or (rules.keep_handmade and row.job is None)

    def mark(self) -> None:
        back = (row.pk for row in self.rows if row.unused_since and row.pk in self.used)
        out = (row.pk for row in self.rows if not row.unused_since and row.pk not in self.used)
        for keys, since in ((back, None), (out, self.now)):
            for chunk in in_chunks(keys):
                Version.objects.filter(pk__in=chunk).update(unused_since=since)

    def remove(self, keys: Collection[int]) -> None:
        gaps: dict[str, int] = defaultdict(int)
        widened = defaultdict(list)
        for row in (each for each in self.rows if not each.imported_from):
            if row.pk in keys:
                gaps[row.partition] += row.removed_before + 1
            elif gap := gaps.pop(row.partition, 0):
                widened[row.removed_before + gap].append(row.pk)
        for gap, following in widened.items():
            for chunk in in_chunks(following):
                Version.objects.filter(pk__in=chunk).update(removed_before=gap)
        for chunk in in_chunks(keys):
            Version.objects.filter(pk__in=chunk).only("pk").delete()
