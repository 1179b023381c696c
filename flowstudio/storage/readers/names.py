"""Column names: making a file's distinct, and finding the declared ones among them."""

import unicodedata
from collections.abc import Container, Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count, islice

from flowstudio.core.errors import DataError, suggestion
from flowstudio.core.remedies import MissingColumn, Remedy
from flowstudio.core.schema import Column, Schema
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.table import Table, shown

_MOST_CANDIDATES = 200
_MOST_RANKED = 50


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


def header_of(table: Table) -> tuple[str, ...]:
    return tuple(table.names[each] for each in table.columns)


def locate(names: Sequence[str], columns: Sequence[Column]) -> list[int | None]:
    """Where each declared column lies in the file. Names claim their columns before aliases do."""
    free = {folded(name): position for position, name in enumerate(names)}
    positions = [free.pop(as_matched(column.name), None) for column in columns]
    for index, column in enumerate(columns):
        for alias in column.aliases:
            if positions[index] is None:
                positions[index] = free.pop(as_matched(alias), None)
    return positions


def match_columns(table: Table, schema: Schema) -> list[int | None]:
    """As `locate`, but only an optional column may be absent."""
    if missing := missing_from(table, schema):
        names = [each.name for each in missing]
        error = table.error(0, 0, _missing(names, missing[0].candidates))
        error.remedy = Remedy(missing=missing)
        raise error
    return locate(table.names, schema)


def missing_from(table: Table, schema: Schema) -> tuple[MissingColumn, ...]:
    headers = {header_of(table): table.file.name} if table.names_are_all else {}
    return missing_columns(headers, schema)


def missing_columns(
    headers: Mapping[tuple[str, ...], str], schema: Schema
) -> tuple[MissingColumn, ...]:
    """The columns that a file lacks and may not. `headers` is as in `Detection`."""
    found: dict[str, MissingColumn] = {}
    for names, file in headers.items():
        positions = locate(names, schema)
        claimed = {*positions}
        others = [*islice((n for n in range(len(names)) if n not in claimed), _MOST_CANDIDATES)]
        for index, column in enumerate(schema):
            if positions[index] is None and not column.optional and column.name not in found:
                # Comparing names is slow, and past so many the file is simply another table.
                is_few = len(found) < _MOST_RANKED
                ranked = _ranked(column.name, index, names, others) if is_few else others[:10]
                candidates = tuple(names[n] for n in ranked)
                found[column.name] = MissingColumn(
                    name=column.name, file=file, candidates=candidates
                )
    return tuple(found.values())


def _ranked(name: str, place: int, names: Sequence[str], others: Sequence[int]) -> list[int]:
    """A column that was renamed mostly keeps its place, or much of its name."""

    def likeness(position: int) -> float:
        spelling = SequenceMatcher(None, folded(name[:100]), folded(names[position][:100]))
        return spelling.ratio() + 0.4 * (position == place)

    return sorted(others, key=likeness, reverse=True)


def file_columns(schema: Schema, settings: ReadSettings) -> list[str]:
    """The declared column that `file_column` fills, if there is one."""
    wanted = settings.file_column and as_matched(settings.file_column)
    return [each.name for each in schema if as_matched(each.name) == wanted]


def check_file_column(table: Table, settings: ReadSettings) -> None:
    name = settings.file_column
    if name and as_matched(name) in map(folded, header_of(table)):
        raise DataError(
            f"{table.file.name} has a column {shown(name)} of its own, so that name cannot be "
            "used for the column of file names. Set file_column to another name.",
            field="source.file_column",
        )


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
