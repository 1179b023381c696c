"""Schemas, and the differences between them."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import count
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
    keep_type: bool = False
    """Whether the type was set by hand, so that detecting a source again leaves it as it is."""
    stored_as: Text = ""
    """What stored versions know it by, if not its name: after a rename, its first name."""

    @property
    def identity(self) -> str:
        return self.stored_as or self.name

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
    return _told_apart(columns)


def _told_apart(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """A column that takes another's former name must not be read from that one's data."""
    taken = {each.identity for each in columns}
    if len(taken) == len(columns):
        return columns
    owners = {each.identity: each for each in sorted(columns, key=lambda c: bool(c.stored_as))}
    result = []
    for column in columns:
        if owners[column.identity] is not column:
            labels = (f"{column.name} ({number})" for number in count(2))
            column = column.but(stored_as=next(each for each in labels if each not in taken))
            taken.add(column.identity)
        result.append(column)
    return tuple(result)


Schema = Annotated[tuple[Column, ...], AfterValidator(_distinct)]


def shape(schema: Schema) -> list[tuple[str, str]]:
    """What two schemas must share to match."""
    return [(column.name, column.type) for column in schema]


@lru_cache(maxsize=20_000)
def bare_column(name: str, kind: str) -> Column:
    """Cached, since the same columns pass through many recipes."""
    return Column(name=name, type=kind)


def bare(schema: Schema) -> Schema:
    """Without what users wrote about its columns."""
    return tuple(bare_column(each.name, each.type) for each in schema)


class Retyped(Value):
    name: str
    before: str
    after: str


class Renamed(Value):
    before: str
    after: str


class Difference(Value):
    added: tuple[Column, ...]
    removed: tuple[Column, ...]
    renamed: tuple[Renamed, ...]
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
        parts += [f"renames {each.before} to {each.after}" for each in self.renamed]
        parts += [f"turns {each.name} from {each.before} to {each.after}" for each in self.retyped]
        parts += [f"makes {name} optional" for name in self.optional]
        if self.reordered:
            parts.append("reorders the columns")
        return "; ".join(parts)


Renames = Mapping[str, str]
"""By a column's old name: its new one. All apply at once, so two columns can swap names."""


def difference(before: Schema, after: Schema, renames: Renames | None = None) -> Difference | None:
    pairs = tuple(Renamed(before=old, after=new) for old, new in (renames or {}).items())
    displaced: tuple[Column, ...] = ()
    if renames:
        displaced = tuple(c for c in before if c.name in renames.values() and c.name not in renames)
        before = renamed(tuple(each for each in before if each not in displaced), renames)
    required = {column.name for column in before if not column.optional}
    optional = tuple(each.name for each in after if each.optional and each.name in required)
    if shape(before) == shape(after) and not (optional or pairs):
        return None
    old, new = dict(shape(before)), dict(shape(after))
    kept = [name for name in new if name in old]
    return Difference(
        added=tuple(column for column in after if column.name not in old),
        removed=(*displaced, *(column for column in before if column.name not in new)),
        renamed=pairs,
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
    columns = (_retyped(old[new.name], new) if new.name in old else new for new in found)
    return _told_apart(tuple(columns))


def _retyped(old: Column, new: Column) -> Column:
    if old.type == new.type and old.optional >= new.optional:
        return old
    return old.but(type=new.type, optional=new.optional or old.optional)


def renamed(schema: Schema, renames: Renames) -> Schema:
    """The same columns under new names, by which stored versions are still read."""

    def named(column: Column, name: str) -> Column:
        return column.but(name=name, stored_as="" if name == column.identity else column.identity)

    return tuple(named(c, renames[c.name]) if c.name in renames else c for c in schema)


def counterparts(before: Schema, after: Schema) -> dict[str, Column]:
    """By the name of a column of `after`: that column in `before`, through confirmed renames."""
    if shape(before) == shape(after):
        return {each.name: each for each in before}
    found: dict[str, Column] = {}
    for own, theirs in (("identity", "identity"), ("name", "name"), ("identity", "name")):
        claimed = {each.name for each in found.values()}
        free = {getattr(each, theirs): each for each in before if each.name not in claimed}
        for column in after:
            if column.name not in found and (match := free.get(getattr(column, own))):
                found[column.name] = match
    return found


def renames_between(before: Schema, after: Schema) -> dict[str, str]:
    """Of two schemas that a dataset has had or stored."""
    return {old.name: new for new, old in counterparts(before, after).items() if old.name != new}


def evolution(before: Schema, after: Schema) -> Difference | None:
    """The difference between two such schemas, with the renames that were confirmed."""
    return difference(before, after, renames_between(before, after))
