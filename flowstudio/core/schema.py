"""Schemas, and the differences between them."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator, Field

from flowstudio.core.types import Type, parse_type
from flowstudio.core.values import Value

_parsed = lru_cache(maxsize=4096)(parse_type)


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("cannot contain a NUL character")
    return text


Text = Annotated[str, AfterValidator(_without_nul)]


class Column(Value):
    name: Annotated[Text, Field(min_length=1)]
    type: Annotated[str, AfterValidator(lambda text: str(_parsed(text)))]
    description: Text = ""
    aliases: tuple[Text, ...] = ()
    """Other names that the column has in a source's files."""
    optional: bool = False
    """Whether a source's file may lack the column, which then reads as null."""

    @property
    def parsed_type(self) -> Type:
        return _parsed(self.type)


def repeated(names: Iterable[str]) -> str | None:
    """The first name that occurs twice, letter case aside."""
    seen = set()
    for name in names:
        if name.casefold() in seen:
            return name
        seen.add(name.casefold())
    return None


def _distinct(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    if not columns:
        raise ValueError("needs at least one column")
    if name := repeated(column.name for column in columns):
        raise ValueError(f'has two columns named "{name}"')
    return columns


Schema = Annotated[tuple[Column, ...], AfterValidator(_distinct)]


def shape(schema: Schema) -> list[tuple[str, str]]:
    """What two schemas must share to match."""
    return [(column.name, column.type) for column in schema]


class Retyped(Value):
    name: str
    before: str
    after: str


class Difference(Value):
    added: tuple[Column, ...]
    removed: tuple[Column, ...]
    retyped: tuple[Retyped, ...]
    reordered: bool
    optional: tuple[str, ...]
    """Columns that turn optional, since some of a source's files lack them."""

    def __str__(self) -> str:
        parts = [
            f"{verb} {', '.join(column.name for column in columns)}"
            for verb, columns in (("adds", self.added), ("removes", self.removed))
            if columns
        ]
        parts += [f"turns {each.name} from {each.before} to {each.after}" for each in self.retyped]
        parts += [f"makes {name} optional" for name in self.optional]
        if self.reordered:
            parts.append("reorders the columns")
        return "; ".join(parts)


def difference(before: Schema, after: Schema) -> Difference | None:
    required = {column.name for column in before if not column.optional}
    optional = tuple(each.name for each in after if each.optional and each.name in required)
    if shape(before) == shape(after) and not optional:
        return None
    old, new = dict(shape(before)), dict(shape(after))
    kept = [name for name in new if name in old]
    return Difference(
        added=tuple(column for column in after if column.name not in old),
        removed=tuple(column for column in before if column.name not in new),
        retyped=tuple(
            Retyped(name=name, before=old[name], after=new[name])
            for name in kept
            if old[name] != new[name]
        ),
        reordered=kept != [name for name in old if name in new],
        optional=optional,
    )


def updated(declared: Schema | None, found: Schema) -> Schema:
    """The names and types of `found`, keeping what users wrote about columns that stay."""
    old = {column.name: column for column in declared or ()}
    return tuple(
        old[new.name].but(type=new.type, optional=new.optional or old[new.name].optional)
        if new.name in old
        else new
        for new in found
    )
