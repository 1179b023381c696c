"""Writing a backup while jobs, edits and cleanups go on."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from uuid import uuid4
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from django.apps import apps
from django.conf import settings
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from flowstudio import __version__
from flowstudio.backups import layout, tables
from flowstudio.backups.layout import BackedUpFile, BackupManifest
from flowstudio.core.errors import DataError, Refused
from flowstudio.projects.models import Project
from flowstudio.retention.orphans import entries
from flowstudio.retention.references import named_uploads, version_files
from flowstudio.storage.holds import Hold

_TRIES = 3


class Written(NamedTuple):
    projects: int
    files: int
    has_key: bool
    lost: list[str]
    """The files that a version lists and the store does not have."""


class _ProjectDeleted(Exception):
    """Deleting a project takes its files at once, whoever holds them."""


def back_up(path: Path, *, with_key: bool = True) -> Written:
    _check_target(path)
    # A key from the environment is kept elsewhere on purpose.
    with_key = with_key and not os.environ.get("FLOWSTUDIO_SECRET_KEY")
    for _ in range(_TRIES):
        try:
            with Hold(settings.HOME), _whole_or_not(path) as file, ZipFile(file, "w") as archive:
                return _Writer(archive).write(with_key)
        except _ProjectDeleted:
            continue
        except OSError as error:
            about = f" {error.filename}:" if error.filename else ""
            raise DataError(f"No backup was written to {path}:{about} {error.strerror}.") from None
    raise DataError("No backup was written: projects kept being deleted meanwhile. Try again.")


def _check_target(path: Path) -> None:
    if not path.parent.is_dir():
        raise Refused(f"There is no folder {path.parent}.")
    if not path.exists():
        return
    if path.is_file():
        with suppress(BadZipFile, OSError), ZipFile(path) as archive:
            if layout.MANIFEST in archive.namelist():
                return
    raise Refused(f"{path} exists and is no backup, so it is not replaced. Choose another name.")


@contextmanager
def _whole_or_not(path: Path) -> Iterator[IO[bytes]]:
    path = path.resolve()
    draft = path.with_name(f".flowstudio-backup-{uuid4().hex}.part")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        flush_folder(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Not every file system can.
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


class _Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive, self._now = archive, timezone.now()
        self._lines: list[bytes] = []
        self._linked: dict[tuple[int, int], BackedUpFile] = {}

    def write(self, with_key: bool) -> Written:
        with tables.one_moment():
            migrations = sorted(MigrationRecorder.Migration.objects.values_list("app", "name"))
            described = []
            for name, model in tables.models_of(apps).items():
                if name not in tables.LEFT_OUT:
                    described.append(table := tables.describe(model))
                    self._list(self._add(table.member, tables.lines_of(model), ZIP_DEFLATED))
            stored = {project: _files_of(project) for project in Project.objects.order_by("pk")}
        # The hold keeps all that the database named at that moment.
        lost = [
            str(path)
            for project, paths in stored.items()
            for path in paths
            if not self._add_stored(project, path)
        ]
        if with_key:
            self._list(self._add(layout.SECRET_KEY, [settings.SECRET_KEY.encode()]))
        manifest = BackupManifest(
            backup="flowstudio",
            format=1,
            release=__version__,
            created_at=self._now,
            migrations=migrations,
            tables=described,
            key_check=layout.key_check(settings.SECRET_KEY),
            contents=self._add(layout.CONTENTS, self._lines, ZIP_DEFLATED).sha256,
        )
        self._add(layout.MANIFEST, [manifest.model_dump_json(indent=1).encode()])
        return Written(len(stored), sum(map(len, stored.values())) - len(lost), with_key, lost)

    def _add_stored(self, project: Project, path: Path) -> bool:
        name = path.relative_to(settings.HOME).as_posix()
        if not layout.STORED_FILE.fullmatch(name):
            raise DataError(f"No backup was written: {path} has a name that it could not restore.")
        try:
            file = path.open("rb")
        except FileNotFoundError:
            if not Project.objects.filter(pk=project.pk).exists():
                raise _ProjectDeleted from None
            return False
        with file:
            about = os.fstat(file.fileno())
            if first := self._linked.get(inode := (about.st_dev, about.st_ino)):
                self._list(first.but(name=name, same_as=first.name))
                return True
            self._list(added := self._add(name, iter(partial(file.read, 1 << 20), b"")))
        if about.st_nlink > 1:
            self._linked[inode] = added
        return True

    def _add(self, name: str, chunks: Iterable[bytes], method: int = ZIP_STORED) -> BackedUpFile:
        info = ZipInfo(name, self._now.timetuple()[:6])
        info.compress_type, info.external_attr = method, 0o100600 << 16
        hashed, size = hashlib.sha256(), 0
        with self._archive.open(info, "w", force_zip64=True) as member:
            for chunk in chunks:
                hashed.update(chunk)
                size += member.write(chunk)
        return BackedUpFile(name=name, size=size, sha256=hashed.hexdigest())

    def _list(self, file: BackedUpFile) -> None:
        self._lines.append(file.model_dump_json(exclude_none=True).encode() + b"\n")


def _files_of(project: Project) -> list[Path]:
    store = project.store
    there = [each.name for each in entries(store.root / "uploads")]
    return [
        *(store.versions / file for file in sorted(version_files(project))),
        *map(store.upload_path, sorted(named_uploads(project, there))),
    ]
