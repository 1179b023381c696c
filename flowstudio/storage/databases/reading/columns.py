"""A relation's columns against the declared ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from flowstudio.core.errors import DataError, suggestion
from flowstudio.core.remedies import Remedy
from flowstudio.core.schema import Column, Schema
from flowstudio.storage.databases.reading.relation import Field, Relation
from flowstudio.storage.readers import Detection
from flowstudio.storage.readers.names import as_matched, listed, locate, missing_columns
from flowstudio.storage.readers.table import shown


@dataclass(frozen=True)
class Matching:
    relation: Relation
    schema: Schema

    @property
    def where(self) -> str:
        """What starts a message."""
        table = self.relation.source.table
        return f"The table {table}" if table else "The query"

    @cached_property
    def found(self) -> dict[str, Field]:
        """By the declared name."""
        fields = self.relation.fields
        pairs = zip(self.schema, locate([each.name for each in fields], self.schema), strict=True)
        return {column.name: fields[at] for column, at in pairs if at is not None}

    @property
    def _headers(self) -> dict[tuple[str, ...], str]:
        return {tuple(each.name for each in self.relation.fields): self.where}

    @property
    def remedy(self) -> Remedy | None:
        missing = missing_columns(self._headers, self.schema)
        return Remedy(missing=missing) if missing else None

    @property
    def missing(self) -> list[str]:
        return [each.name for each in self.schema if not (each.optional or each.name in self.found)]

    @property
    def extra(self) -> list[str]:
        ignored = {*map(as_matched, self.relation.source.ignored_columns)}
        claimed = {*self.found.values()}
        unread = (each.name for each in self.relation.fields if each not in claimed)
        return [name for name in unread if as_matched(name) not in ignored]

    def field_of(self, column: Column) -> Field | None:
        """None for an optional one that is absent."""
        if column.name not in self.found and not column.optional:
            missing, others = self.missing, self.extra
            undeclared = f" It also has {listed(others)}." if others else ""
            error = DataError(
                f"{self.where} lacks {the_columns(missing)}.{undeclared}"
                f"{suggestion(missing[0], others)} If a column goes by another name here, add that "
                "name to its aliases in the schema. If it may be absent, make it optional."
            )
            error.remedy = self.remedy
            raise error
        return self.found.get(column.name)

    def warnings(self) -> list[str]:
        if not self.extra:
            return []
        return [
            f"{self.where}: ignored {the_columns(self.extra, 'extra ')}, which the schema lacks. "
            "To read more columns, detect the schema again or add them to it."
        ]

    def detect(self, most: int | None = None) -> Detection:
        """From all rows, or from the first."""
        names = {field: name for name, field in self.found.items()}
        extra = {*self.extra}
        fields = [each for each in self.relation.fields if each in names or each.name in extra]
        if not fields:
            raise DataError(f"{self.where} has only columns that are among `ignored_columns`.")
        found = {
            names.get(field, field.name): finding
            for field, finding in zip(fields, self.relation.findings(fields, most), strict=True)
        }
        return Detection(
            schema=tuple(Column(name=name, type=str(each.type)) for name, each in found.items()),
            found={"format": "sql"},
            warnings=tuple(
                f"The column {shown(name)} {each.remark}."
                for name, each in found.items()
                if each.remark
            ),
            empty=frozenset(name for name, each in found.items() if each.empty),
            headers=self._headers,
            sheets=(),
        )


def the_columns(names: Sequence[str], kind: str = "") -> str:
    return f"the {kind}{'columns' if names[1:] else 'column'} {listed(names)}"
