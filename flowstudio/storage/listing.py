"""Finding a source's files, and telling without reading them whether they changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from flowstudio.core.errors import DataError
from flowstudio.core.sources import FileSource, FilesSource, UploadSource
from flowstudio.core.storable import legible
from flowstudio.core.values import digest
from flowstudio.storage.confinement import Confinement
from flowstudio.storage.readers.base import SourceFile
from flowstudio.storage.store import Store
from flowstudio.storage.walking import below, matching


@dataclass(frozen=True)
class SourceListing:
    files: tuple[SourceFile, ...]
    stamp: str
    """Changes when the source counts as changed."""
    identity: str
    """Changes whenever the files may have, whatever a marker says or a copy preserved."""


def list_source(source: FileSource, store: Store, confinement: Confinement) -> SourceListing:
    with reporting_os_errors():
        if isinstance(source, FilesSource):
            return listing_of(source, _server_files(source, confinement), source.marker)
        return listing_of(source, uploaded_files(source, store), None)


@contextmanager
def reporting_os_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise DataError(f"Cannot read {legible(str(error.filename))}: {error.strerror}.") from None


def listing_of(
    source: FileSource, files: Sequence[SourceFile], marker: str | None
) -> SourceListing:
    if not isinstance(source, FilesSource):
        stamp = digest([file.path.name for file in files])
        return SourceListing(tuple(files), stamp, stamp)
    stats = [(str(file.path), file.path.stat()) for file in files]
    seen = [(path, each.st_size, each.st_mtime_ns) for path, each in stats]
    exact = [seen, [(each.st_ctime_ns, each.st_ino) for _, each in stats]]
    stamp = _marker_stamp(source, marker) if marker else digest(seen)
    return SourceListing(tuple(files), stamp, digest(exact))


def marker_stamp(source: FileSource, confinement: Confinement) -> str | None:
    if isinstance(source, FilesSource) and source.marker:
        with suppress(DataError):
            confinement.check(source.marker)
            return _marker_stamp(source, source.marker)
    return None


def _marker_stamp(source: FilesSource, marker: str) -> str:
    try:
        stat = Path(marker).stat()
    except OSError:
        return digest([source.path, "no marker"])
    # The marker speaks for the files at one path, and says nothing about those at another.
    return digest([source.path, stat.st_size, stat.st_mtime_ns])


def uploaded_files(source: UploadSource, store: Store) -> list[SourceFile]:
    files = [SourceFile(store.upload_path(each.id), each.name) for each in source.files]
    if not files:
        raise DataError("It has no files. Drop one on it.")
    if lost := next((file for file in files if not file.path.is_file()), None):
        raise DataError(f"The upload {lost.name} is not in this project. Upload it again.")
    return sorted(files, key=lambda file: file.name)


def _server_files(source: FilesSource, confinement: Confinement) -> list[SourceFile]:
    for given in filter(None, (source.path, source.marker)):
        confinement.check(given)
    path = Path(source.path)
    if path.is_file() and legible(source.path) == source.path:
        return [SourceFile(path, path.name)]
    root = next(each for each in (path, *path.parents) if each.exists())
    if root == path:
        found = list(below(path, confinement)) if path.is_dir() else [path]
    elif confinement.permits(str(root.resolve())):
        found = list(matching(root, path.relative_to(root).parts, confinement))
    else:  # The allowed folder itself is gone.
        found = []
    marker = Path(source.marker) if source.marker else None
    found = sorted({each for each in found if each.is_file() and (each != marker or each == path)})
    if not found:
        raise DataError(f"There is no file at {source.path}. Put one there, or change the path.")
    if odd := next((each for each in map(str, found) if legible(each) != each), None):
        raise DataError(f"The name of {legible(odd)} is not UTF-8. Rename the file.")
    base = root if root.is_dir() else root.parent
    return [SourceFile(each, str(each.relative_to(base))) for each in found]
