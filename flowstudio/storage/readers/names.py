"""Column names: making a file's distinct, and finding the declared ones among them."""

import unicodedata
from collections.abc import Container, Iterable, Sequence
from itertools import count

from flowstudio.core.errors import suggestion
from flowstudio.core.schema import Column, Schema
from flowstudio.storage.readers.table import Table, shown


def folded(name: str) -> str:
    """Equal for names that differ only in letter case, or in how accents are encoded."""
    return unicodedata.normalize("NFC", name).casefold()


def trimmed(name: str | None) -> str:
    return (name or "").replace("\0", "").replace("\ufeff", "").strip()


def distinct_names(header: Sequence[str | None]) -> list[str]:
    written = [trimmed(name) for name in header]
    reserved = {folded(name) for name in written}
    given: dict[str, str] = {}
    for position, name in enumerate(written, 1):
        if not name or folded(name) in given:
            stem = name or f"column_{position}"
            options = (f"{stem}_{n}" if n > 1 else stem for n in count(1))
            name = next(each for each in options if folded(each) not in reserved)
            reserved.add(folded(name))
        given[folded(name)] = name
    return list(given.values())


def as_matched(name: str) -> str:
    """What a declared name or alias is compared by."""
    return folded(trimmed(name))


def locate(table: Table, columns: Sequence[Column]) -> list[int | None]:
    """Where each declared column lies in the file. Names claim their columns before aliases do."""
    free = {folded(name): position for position, name in enumerate(table.names)}
    positions = [free.pop(as_matched(column.name), None) for column in columns]
    for index, column in enumerate(columns):
        for alias in column.aliases:
            if positions[index] is None:
                positions[index] = free.pop(as_matched(alias), None)
    return positions


def match_columns(table: Table, schema: Schema) -> list[int | None]:
    """As `locate`, but only an optional column may be absent."""
    positions = locate(table, schema)
    missing = [
        column.name
        for column, position in zip(schema, positions, strict=True)
        if position is None and not column.optional
    ]
    if missing:
        others = [table.names[each] for each in table.columns if each not in positions]
        raise table.error(0, 0, _missing(missing, others))
    return positions


def extra_names(
    table: Table, claimed: Container[int | None], ignored: Iterable[str]
) -> tuple[str, ...]:
    """Of the file's columns that are neither read nor left out on purpose."""
    unwanted = {*map(as_matched, ignored)}
    unread = (table.names[each] for each in table.columns if each not in claimed)
    return tuple(name for name in unread if as_matched(name) not in unwanted)


def listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 10} more" if len(names) > 10 else ""
    return ", ".join(shown(name) for name in names[:10]) + more


def _missing(missing: Sequence[str], others: Sequence[str]) -> str:
    subject = "the column {} is" if len(missing) == 1 else "the columns {} are"
    undeclared = f" The file also has {listed(others)}." if others else ""
    return (
        f"{subject.format(listed(missing))} missing.{undeclared}{suggestion(missing[0], others)} "
        "If a column goes by another name here, add that name to its aliases in the schema. "
        "If files may lack it, make it optional."
    )
