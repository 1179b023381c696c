"""The first rows of a long text file, as a file of their own."""

from collections import deque
from dataclasses import replace

from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.delimited.encoding import announced, decode
from flowstudio.storage.readers.delimited.layout import find_layout
from flowstudio.storage.readers.delimited.records import lines_of, parse
from flowstudio.storage.readers.paths import scratch_file


def beginning(
    file: SourceFile, head: bytes, settings: ReadSettings, work: Workspace
) -> SourceFile | None:
    """The whole rows among the first bytes, on their own lines. None if there is not one."""
    encoding = announced(head[:4096], settings.encoding) or ""
    wide = encoding[:6] if encoding.startswith(("utf-16", "utf-32")) else None
    # Where a line break is one byte, the text is cut without being decoded.
    lines = (head.decode(encoding, "replace").encode() if wide else head).splitlines(keepends=True)
    copy = replace(file, path=scratch_file(work))

    def keep(count: int) -> None:
        text = b"".join(lines[:count])
        copy.path.write_bytes(text.decode().encode(wide) if wide else text)

    if len(lines) <= (settings.header_row or 1) + 1:
        return None
    keep(len(lines) - 1)
    text = decode(copy, settings.encoding, work).file
    layout = find_layout(text, settings)
    # The last row may end inside its quotes.
    records = deque(parse(lines_of(text.path), layout.separator, spaced=layout.spaced), 2)
    if len(records) < 2 or records[0].last_line <= layout.header.last_line:
        return None
    keep(records[0].last_line)
    return copy
