"""Opening a file that is said to be a backup, and proving that it is a whole one."""

import hashlib
import json
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from pydantic import ValidationError

from flowstudio.backups import layout, tables
from flowstudio.backups.layout import BackedUpFile, BackupManifest
from flowstudio.core.errors import Refused
from flowstudio.core.storable import legible
from flowstudio.framework.home import known_migrations
from flowstudio.framework.releases import is_newer, too_new
from flowstudio.projects.archives import layout as archives

_DAMAGE = (BadZipFile, zlib.error, struct.error, EOFError, OverflowError, ValueError, OSError)
_LARGEST_DOCUMENT = 10**7


@contextmanager
def opened(path: Path) -> Iterator["Backup"]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        try:
            archive = ZipFile(file)
        except (*_DAMAGE, NotImplementedError):
            problem = "is no backup, or its end is cut off: it does not open as a zip file"
            raise Refused(f"{path} {problem}.") from None
        yield Backup(path, archive)


class Backup:
    """Making one checks its manifest and its list of contents, and `verify` reads all the rest."""

    def __init__(self, path: Path, archive: ZipFile) -> None:
        self._path, self._zip = path, archive
        self.manifest = self._read_manifest()
        self.files = self._read_contents()
        self.state = self._read_state()

    def damaged(self, problem: str) -> Refused:
        return Refused(legible(f"{self._path} is damaged: {problem}. Use another copy of it."))

    def verify(self) -> None:
        rows = {each.member: each.rows for each in self.manifest.tables}
        for name, file in self.files.items():
            if not file.same_as:
                lines = size = 0
                for chunk in self.chunks(name):
                    lines, size = lines + chunk.count(b"\n"), size + len(chunk)
                if size != file.size:
                    raise self.damaged(f"{name} is not of the size that it lists")
                if rows.get(name, lines) != lines:
                    raise self.damaged(f"{name} has {lines:,} rows in place of {rows[name]:,}")

    def chunks(self, name: str) -> Iterator[bytes]:
        return self._checked(name, self.files[name].sha256)

    def lines(self, name: str) -> Iterator[bytes]:
        return _lines(self.chunks(name))

    def _checked(self, name: str, checksum: str) -> Iterator[bytes]:
        hashed = hashlib.sha256()
        for chunk in self._member(name):
            hashed.update(chunk)
            yield chunk
        if hashed.hexdigest() != checksum:
            raise self.damaged(f"{name} does not match its checksum")

    def _member(self, name: str) -> Iterator[bytes]:
        try:
            info = self._zip.getinfo(name)
        except KeyError:
            raise self.damaged(f"it lacks {name}") from None
        if info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise self.damaged(f"{name} is encrypted, or packed by another method than deflate")
        try:
            with self._zip.open(info) as member:
                while chunk := member.read(1 << 20):
                    yield chunk
        except (*_DAMAGE, NotImplementedError):
            raise self.damaged(f"{name} cannot be read") from None

    def _read_manifest(self) -> BackupManifest:
        names = self._zip.namelist()
        if layout.MANIFEST not in names:
            hint = ""
            if archives.MANIFEST in names:
                hint = " It is the archive of one project: import it with `flowstudio unarchive`."
            elif any(name.endswith(f"/{layout.MANIFEST}") for name in names):
                hint = " It seems to have been unpacked and zipped again inside a folder."
            raise Refused(f"{self._path} is no backup of Flow Studio.{hint}")
        if self._zip.getinfo(layout.MANIFEST).file_size > _LARGEST_DOCUMENT:
            raise self.damaged(f"{layout.MANIFEST} is too large")
        try:
            data = json.loads(b"".join(self._member(layout.MANIFEST)))
        except (ValueError, RecursionError):
            raise self.damaged(f"{layout.MANIFEST} is not JSON") from None
        if not isinstance(data, dict) or data.get("backup") != "flowstudio":
            raise Refused(f"{self._path} is no backup of Flow Studio.")
        release, number = legible(str(data.get("release"))[:50]), data.get("format")
        if is_newer(release) or (isinstance(number, int) and number > layout.FORMAT):
            raise too_new(str(self._path), release)
        try:
            return BackupManifest.model_validate(data)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))[:100]
            raise self.damaged(f'{layout.MANIFEST} has no valid "{field}"') from None

    def _read_contents(self) -> dict[str, BackedUpFile]:
        required = {each.member for each in self.manifest.tables}
        files: dict[str, BackedUpFile] = {}
        for line in [*_lines(self._checked(layout.CONTENTS, self.manifest.contents))]:
            try:
                file = BackedUpFile.model_validate_json(line)
            except ValidationError:
                raise self.damaged(f"{layout.CONTENTS} has a line that lists no file") from None
            name, stored = file.name, layout.STORED_FILE.fullmatch(file.name)
            if not stored and name not in required and name != layout.SECRET_KEY:
                raise self.damaged(f'it lists "{name[:200]}", which is no part of a backup')
            if name in files:
                raise self.damaged(f"it lists {name} twice")
            if file.same_as is not None and not (
                stored and file.same_as in files and layout.STORED_FILE.fullmatch(file.same_as)
            ):
                raise self.damaged(f"{name} is a link to no stored file")
            files[name] = file
        if lacking := required - files.keys():
            raise self.damaged(f"it lacks {min(lacking)}")
        folders = {str(each) for name in files for each in PurePosixPath(name).parents}
        if both := folders & files.keys():
            raise self.damaged(f"{min(both)} is both a file and a folder")
        return files

    def _read_state(self) -> ProjectState:
        """The models as they were when it was written."""
        loader, applied = MigrationLoader(None), {*self.manifest.migrations}
        if unknown := sorted(applied - known_migrations(loader)):
            raise too_new(str(self._path), f"it has the migration {'.'.join(unknown[0])}")
        graph = loader.graph
        self.migrations = sorted(applied & graph.nodes.keys())
        if any(
            p.key not in applied for key in self.migrations for p in graph.node_map[key].parents
        ):
            raise self.damaged("its list of migrations has a gap")
        state = loader.project_state(self.migrations)
        expected = {
            name: sorted(str(each.column) for each in model._meta.concrete_fields)
            for name, model in tables.models_of(state.apps).items()
            if name not in tables.LEFT_OUT
        }
        found = {each.name: sorted(each.columns) for each in self.manifest.tables}
        if not found or found != expected or len(found) < len(self.manifest.tables):
            raise self.damaged("its tables are not those of its migrations")
        return state


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    begun: list[bytes] = []
    for chunk in chunks:
        *whole, rest = chunk.split(b"\n")
        for part in whole:
            yield b"".join([*begun, part])
            begun = []
        begun.append(rest)
    if last := b"".join(begun):
        yield last
