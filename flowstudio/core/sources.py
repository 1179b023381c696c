"""Where a source's data comes from, and how its files are read."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from flowstudio.core.schema import Text
from flowstudio.core.values import UNTAGGED, Value


def _known_encoding(name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise ValueError(f'"{name}" is not an encoding. Try utf-8, utf-16 or cp1252') from None
    return name


class ReadSettings(Value):
    """Overrides for reading files. What is not set is detected."""

    sheet: Annotated[Text, Field(min_length=1, max_length=255)] | None = None
    """A workbook's sheet, by name. Without one, the first that has data."""
    separator: Annotated[str, Field(pattern=r'^[^"\r\n\x00]$')] | None = None
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    header_row: Annotated[int, Field(ge=1, lt=2**31)] | None = None
    """The line that holds the column names, counted from 1."""
    skip_footer: Annotated[int, Field(ge=0, lt=2**31)] = 0
    """How many rows to drop from the end of each file."""
    totals_row: Literal["drop", "keep"] | None = None
    """What to do with a file's last row if it is a total. By default it is kept, with a warning."""
    date_order: Literal["dmy", "mdy"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    infer_types: bool = True
    """When false, detection makes every column a string."""
    file_column: Annotated[Text, Field(pattern=r"\S", max_length=255)] | None = None
    """The name of a column to add, which holds the name of each row's file."""
    ignored_columns: tuple[Text, ...] = ()
    """Columns of the files that detection does not add to the schema, and no read warns of."""

    def overrides(self) -> dict[str, Any]:
        return {k: v for k, v in self.brief().items() if k in ReadSettings.model_fields}


class Upload(Value):
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{32}$")]
    name: Annotated[Text, Field(min_length=1, max_length=255)]


class _Files(ReadSettings):
    pattern: Annotated[Text, Field(min_length=1, max_length=1000)] | None = None
    """Partitions by path, such as `%Y/%M/%D/*.csv`. Without one, partitions go by column."""


class UploadSource(_Files):
    type: Literal["upload"]
    files: tuple[Upload, ...] = ()


class FilesSource(_Files):
    type: Literal["files"]
    path: Annotated[Text, Field(min_length=1)]
    """A file, a folder or a glob on the server."""
    marker: Annotated[Text, Field(min_length=1)] | None = None
    """A file that alone tells whether the source has changed. It may use a pattern's tokens."""


FileSource = UploadSource | FilesSource
Source = Annotated[UploadSource | FilesSource, Field(discriminator="type"), UNTAGGED]
