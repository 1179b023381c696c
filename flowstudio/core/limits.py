"""How much a file may hold. docs/sources/limits.md states these limits.

Each check takes `where`, which starts its message: a file's name, and perhaps a place in it.
"""

from collections.abc import Iterable, Iterator

from flowstudio.core.errors import DataError, NoRoom

MAX_COLUMNS = 20_000
MAX_CELL_CHARACTERS = 32_000_000
MAX_NESTING = 32
MAX_UNPACKED_BYTES = 200 * 10**9
# Real data packs up to some 100 times with deflate, and a run of one byte 1,000 times.
MAX_INFLATION = 300
ALWAYS_UNPACKED_BYTES = 10**9
# In one version of a folder. Code is given local copies, so the paths must suit file systems.
MAX_FOLDER_FILES = 100_000
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 800


def size_text(size: int) -> str:
    """In powers of 1,000, as in `2.5 GB`."""
    for unit, power in (("TB", 12), ("GB", 9), ("MB", 6), ("kB", 3)):
        if size >= 10**power:
            return f"{f'{size / 10**power:,.1f}'.removesuffix('.0')} {unit}"
    return f"{size} bytes"


def check_columns(where: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise DataError(
            f"{where} has at least {count:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Split it, or save it with rows and columns swapped."
        )


def check_cell(where: str, characters: int) -> None:
    if characters > MAX_CELL_CHARACTERS:
        raise DataError(
            f"{where} has a value of more than {MAX_CELL_CHARACTERS:,} characters, which is the "
            "limit. Shorten it, or leave it out."
        )


def check_nesting(where: str, depth: int) -> None:
    """A list of numbers has the depth 1."""
    if depth > MAX_NESTING:
        raise too_deep(where)


def too_deep(where: str) -> DataError:
    """For a parser that gave up before the depth could be counted."""
    return DataError(
        f"{where} has values nested more than {MAX_NESTING} levels deep, which is the limit. "
        "Flatten them, or save them as text."
    )


def no_room(what: str) -> NoRoom:
    return NoRoom(
        f"The server's disk has no room for {what}. Free some space in Flow Studio's home, "
        "or ask an administrator to, and try again."
    )


def is_disk_full(error: Exception) -> bool:
    """By the message, since DuckDB and XlsxWriter pass on nothing else."""
    words = ("No space left on device", "Disk quota exceeded", "File too large")
    return any(each in str(error) for each in words)


def check_disk(what: str, error: Exception) -> None:
    if is_disk_full(error):
        raise no_room(what) from None


def most_unpacked(packed: int) -> int:
    """The bytes that a compressed file of this size may unpack to."""
    return min(MAX_UNPACKED_BYTES, max(ALWAYS_UNPACKED_BYTES, MAX_INFLATION * packed))


def check_unpacked(where: str, unpacked: int, packed: int) -> None:
    """`unpacked` is the size that a file declares, or what has come out of it so far."""
    if unpacked > (most := most_unpacked(packed)):
        raise DataError(
            f"{where} unpacks to more than {size_text(most)}, which is the limit for a compressed "
            f"file of {size_text(packed)}. Save it without compression, or split it."
        )


def unpacking(where: str, chunks: Iterable[bytes], packed: int) -> Iterator[bytes]:
    """The chunks, for as long as they keep to the limit."""
    unpacked = 0
    for chunk in chunks:
        unpacked += len(chunk)
        check_unpacked(where, unpacked, packed)
        yield chunk
