"""Finding a text file's encoding, and getting the file as UTF-8."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.records import line_breaks
from flowstudio.storage.readers.doubts import Doubt
from flowstudio.storage.readers.paths import scratch_file
from flowstudio.storage.readers.table import error_at

# UTF-32 comes first, because its little-endian mark begins with that of UTF-16.
_MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
    ((codecs.BOM_UTF8,), "utf-8"),
)
# Western words have few accents in a row. Other scripts, read as cp1252, have nothing else.
_FOREIGN = re.compile(rb"[\x80-\xff]{4}")
_SCRIPTS = {
    "Western European": "cp1252",
    "Cyrillic": "cp1251",
    "Greek": "cp1253",
    "Hebrew": "cp1255",
    "Arabic": "cp1256",
    "Japanese": "cp932",
    "Simplified Chinese": "gbk",
    "Traditional Chinese": "big5",
    "Korean": "cp949",
}
# Decoding is several times slower in chunks so large that each is given fresh pages.
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Decoded:
    file: SourceFile
    """In UTF-8, with the lines of the original."""
    encoding: str
    warnings: tuple[str, ...] = ()


def first_text(head: bytes, setting: str | None) -> str:
    """The beginning of a file, decoded well enough to tell what kind of file it is."""
    try:
        return head.decode(announced(head, setting) or "utf-8", "replace").lstrip("\ufeff")
    except UnicodeError:
        return ""


def decode(file: SourceFile, setting: str | None, work: Workspace) -> Decoded:
    with file.path.open("rb") as stream:
        encoding = announced(stream.read(4096), setting)
    if encoding in (None, "utf-8") and _is_utf8(file, work):
        return Decoded(file, "utf-8")
    if encoding:
        return Decoded(_transcoded(file, encoding, work), encoding)
    if _is_partly_utf8(file, work):
        return Decoded(_transcoded(file, "utf-8", work), "utf-8")
    warnings: tuple[str, ...] = ()
    if any(_FOREIGN.search(chunk) for chunk in chunks(file, work)):
        warnings = (
            Doubt(
                f"{file.name} was read as Windows-1252, but its text does not look Western "
                "European. If letters come out wrong, set encoding (such as cp1251, shift_jis or "
                "gbk).",
                "Which script is the text in?",
                {script: {"encoding": name} for script, name in _SCRIPTS.items()},
            ),
        )
    return Decoded(_transcoded(file, "cp1252", work), "cp1252", warnings)


def chunks(file: SourceFile, work: Workspace) -> Iterator[bytes]:
    """The file's bytes, and then an empty chunk that tells a decoder of the end."""
    with file.path.open("rb") as stream:
        while chunk := stream.read(_CHUNK_BYTES):
            work.check()
            yield chunk
    yield b""


def announced(head: bytes, setting: str | None) -> str | None:
    """The encoding that is known without reading on.

    A byte-order mark outranks the setting, which is shared by all files of a dataset.
    """
    for marks, encoding in _MARKS:
        if head.startswith(marks):
            return encoding
    named = codecs.lookup(setting).name.removesuffix("-sig") if setting else None
    if named not in (None, "utf-16"):
        return named
    even, odd = head[::2].count(0), head[1::2].count(0)
    if named or max(even, odd) > max(len(head) // 16, 4 * min(even, odd), 2):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_utf8(file: SourceFile, work: Workspace) -> bool:
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for chunk in chunks(file, work):
            decoder.decode(chunk, not chunk)
    except UnicodeDecodeError:
        return False
    return True


def _is_partly_utf8(file: SourceFile, work: Workspace) -> bool:
    """Whether more of it is valid UTF-8 than chance explains, so that cp1252 would garble it."""
    decoder = codecs.getincrementaldecoder("utf-8")("replace")
    valid = invalid = 0
    for chunk in chunks(file, work):
        text = decoder.decode(chunk, not chunk)
        replaced = text.count("\ufffd")
        invalid += replaced
        valid += len(text) - len(text.encode("ascii", "ignore")) - replaced
    return valid * 20 >= invalid


def _transcoded(file: SourceFile, encoding: str, work: Workspace) -> SourceFile:
    copy = replace(file, path=scratch_file(work))
    decoder = codecs.getincrementaldecoder(encoding)()
    with copy.path.open("wb") as output:
        for number, chunk in enumerate(chunks(file, work)):
            try:
                output.write(decoder.decode(chunk, not chunk).encode())
            except UnicodeError:
                raise error_at(
                    file,
                    _undecodable_line(file, encoding, number, work),
                    f"the text is not valid {encoding}. "
                    "Set encoding to the one that the file has, or save it as UTF-8.",
                ) from None
    return copy


def _undecodable_line(file: SourceFile, encoding: str, bad_chunk: int, work: Workspace) -> int:
    decoder = codecs.getincrementaldecoder(encoding)()
    line, last = 1, ""
    try:
        for number, chunk in enumerate(chunks(file, work)):
            size = 1 if number == bad_chunk else _CHUNK_BYTES
            for start in range(0, len(chunk), size):
                text = decoder.decode(chunk[start : start + size])
                text.encode()
                line += line_breaks(last + text) - line_breaks(last)
                last = text[-1:] or last
    except UnicodeError:
        pass
    return line
