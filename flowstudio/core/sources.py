"""Where a source's data comes from, and how it is read."""

import codecs
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from flowstudio.core.schema import Text
from flowstudio.core.statements import check_single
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


_Query = Annotated[Text, Field(min_length=1, max_length=100_000), AfterValidator(check_single)]


class SqlSource(Value):
    type: Literal["sql"]
    connection: Annotated[Text, Field(min_length=1, max_length=50)]
    """The name under which an administrator set the database up."""
    table: Annotated[Text, Field(min_length=1, max_length=1000)] | None = None
    """A table or view, spelled as the database has it, without quotes."""
    namespace: Annotated[Text, Field(min_length=1, max_length=1000)] | None = None
    """The database's schema that holds the table. By default the connection's own."""
    query: _Query | None = None
    """In place of a table: one query in the database's dialect."""
    probe: _Query | None = None
    """A query whose result changes when the data does. It may use `${partition.NAME}`."""
    ignored_columns: tuple[Text, ...] = ()
    """Columns that detection does not add to the schema, and no read warns of."""

    @model_validator(mode="after")
    def _table_or_query(self) -> Self:
        if (self.table is None) == (self.query is None):
            raise ValueError("needs either a table or a query")
        if self.namespace and self.query:
            raise ValueError("a namespace goes with a table. In a query, write it before the name")
        return self

    @property
    def pattern(self) -> None:
        """Its partitions always go by column."""

    def overrides(self) -> dict[str, Any]:
        """All that bears on its rows."""
        settings = self.but(probe=None, connection=self.connection.casefold())
        return settings.brief()


FileSource = UploadSource | FilesSource
Source = Annotated[UploadSource | FilesSource | SqlSource, Field(discriminator="type"), UNTAGGED]
