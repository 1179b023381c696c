import uuid
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import TypeVar

from django.conf import settings
from django.db import models

from flowstudio.accounts.models import User
from flowstudio.core.errors import NotFound, suggestion
from flowstudio.engines.connections import Sandbox
from flowstudio.framework.encoding import KeepingFloats
from flowstudio.storage.store import Store

CHUNK = 500
"""How many values go into one query's list."""
T = TypeVar("T")


def in_chunks(values: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(values)
    while chunk := [*islice(rest, CHUNK)]:
        yield chunk


class Project(models.Model):
    key = models.CharField(max_length=50, unique=True)
    uid = models.UUIDField(default=uuid.uuid4, unique=True)
    settings = models.JSONField(encoder=KeepingFloats)
    # The number of changes to its Flow.
    revision = models.PositiveBigIntegerField(default=0)
    # The number of its last event. Locking this row also puts all job transitions in one order.
    sequence = models.PositiveBigIntegerField(default=0)
    # Folders that only its sources may read, as `apply` or an administrator grants them.
    flow_folders = models.JSONField(default=list)
    # What its owners have set of a `Retention`. It is no part of the Flow.
    retention = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.key

    @property
    def store(self) -> Store:
        return _store(settings.HOME, self.uid)

    @property
    def sandbox(self) -> Sandbox:
        """For recipes' queries."""
        return sandbox_for(self.store)


@lru_cache(maxsize=256)
def _store(home: Path, project: uuid.UUID) -> Store:
    """Kept, since an activity asks a dozen times and paths are slow to join."""
    return Store(home / "projects" / project.hex)


def sandbox_for(store: Store | None) -> Sandbox:
    folder = store.versions if store else None
    return Sandbox(folder, settings.HOME / "scratch", settings.MEMORY_LIMIT)


def find_project(key: str) -> Project:
    if key.isprintable() and (project := Project.objects.filter(key=key).first()):
        return project
    keys = Project.objects.values_list("key", flat=True)
    raise NotFound(f'There is no project "{key}".{suggestion(key, keys)}')


class Member(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "user"], name="one_role_per_member")
        ]

    def __str__(self) -> str:
        return f"{self.user_id} as {self.role}"


class StoredNode(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="nodes")
    node = models.CharField(max_length=32)
    data = models.JSONField(encoder=KeepingFloats)
    edited_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    edited_by_scenario = models.TextField(blank=True, default="")
    edited_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "node"], name="one_node_per_id")]

    def __str__(self) -> str:
        return self.node


class Change(models.Model):
    class Status(models.TextChoices):
        DONE = "done"
        UNDONE = "undone"
        # Outside the undo history: an undo or redo itself, or what can no longer be redone.
        FINAL = "final"

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes")
    revision = models.PositiveBigIntegerField()
    # None is the command line, or a scenario.
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The name, at the time, of the scenario whose run made it.
    scenario = models.TextField(blank=True, default="")
    summary = models.TextField()
    operations = models.JSONField(encoder=KeepingFloats)
    inverse = models.JSONField(encoder=KeepingFloats)
    status = models.CharField(max_length=10, choices=Status)
    # The revision at which it took that status.
    status_since = models.PositiveBigIntegerField()
    # For schemas that a job set as it ran.
    job = models.PositiveBigIntegerField(null=True)
    # The changes of one propagation share its number, and are one undo step.
    group = models.PositiveBigIntegerField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "revision"], name="one_change_per_revision")
        ]

    def __str__(self) -> str:
        return self.summary


class Version(models.Model):
    """One immutable content of a partition.

    Items are named by id and not by foreign key, so that data outlives a delete that is undone.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    item = models.CharField(max_length=32)
    partition = models.TextField(blank=True)
    files = models.JSONField()
    schema = models.JSONField()
    rows = models.PositiveBigIntegerField()
    digests = models.JSONField()
    content = models.CharField(max_length=32)
    # For an item that holds files: [path, size, hash, stored file] for each, in the order of their
    # paths. `files` then has each stored file once, and other versions may share it. `rows` counts
    # the entries, and `size` their bytes.
    entries = models.JSONField(null=True)
    size = models.PositiveBigIntegerField(null=True)
    # For the typed copy of a source: a digest of the files and settings that it was read from.
    imported_from = models.CharField(max_length=32, blank=True)
    # For a source that is split by columns: by partition, the version, content and rows of its
    # part. Such a version has no files of its own.
    parts = models.JSONField(null=True)
    warnings = models.JSONField(default=list)
    job = models.PositiveBigIntegerField(null=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # When a cleanup first found it out of use. Whatever makes it current again must clear this.
    unused_since = models.DateTimeField(null=True)
    # How many of its partition's versions just before it were removed, so that numbers stay.
    removed_before = models.PositiveBigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["project", "item", "partition"]),
            models.Index(fields=["project", "item", "imported_from"]),
        ]

    def __str__(self) -> str:
        return f"Version {self.pk}"


class Partition(models.Model):
    """Points to a partition's current version, and tells how that was made."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="partitions")
    item = models.CharField(max_length=32)
    # A digest of the item's dimensions. Rows under others are set aside, and return with an undo.
    layout = models.CharField(max_length=32, blank=True)
    partition = models.TextField(blank=True)
    version = models.ForeignKey(Version, models.RESTRICT, null=True, related_name="+")
    record = models.JSONField(encoder=KeepingFloats, null=True)
    # The last attempt, if it failed: its job, its message, and the record that it would have had.
    failure = models.JSONField(encoder=KeepingFloats, null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "item", "layout", "partition"], name="one_row_per_partition"
            )
        ]

    def __str__(self) -> str:
        return f"{self.item} {self.partition}"


class DataCheckRun(models.Model):
    """A dataset's data checks, run on one content of one partition."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="data_check_runs")
    item = models.CharField(max_length=32)
    partition = models.TextField(blank=True)
    occasion = models.CharField(max_length=10)
    job = models.PositiveBigIntegerField(null=True)
    # Whether its data was ever the dataset's, and whether it is its partition's last such run.
    published = models.BooleanField(default=False)
    current = models.BooleanField(default=False)
    # Digests: of the checks, of what tells the data unread, and of all that the results depend on.
    stamp = models.CharField(max_length=32)
    mark = models.CharField(max_length=32)
    grounds = models.CharField(max_length=32)
    rows = models.PositiveBigIntegerField()
    errors = models.PositiveIntegerField()
    warnings = models.PositiveIntegerField()
    results = models.JSONField()
    # The columns, and by a check's position some offending rows as text. They outlive the version.
    samples = models.JSONField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "item", "id"]),
            models.Index(fields=["project", "current", "item"]),
        ]

    def __str__(self) -> str:
        return f"Data check run {self.pk}"


class Memo(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memos")
    key = models.CharField(max_length=50)
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_memo_per_key")]

    def __str__(self) -> str:
        return self.key
