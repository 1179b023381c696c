"""Finding the schema of a dataset's files."""

import re
from collections.abc import Iterator, Mapping, Sequence

from flowstudio.core.errors import DataError
from flowstudio.core.schema import Column
from flowstudio.core.sources import ReadSettings
from flowstudio.core.types import Type
from flowstudio.storage.readers.base import Detection, SourceFile, Workspace
from flowstudio.storage.readers.evidence import Evidence, kept_as_text
from flowstudio.storage.readers.formats import blaming, open_table
from flowstudio.storage.readers.names import (
    as_matched,
    check_file_column,
    folded,
    header_of,
    locate,
    trimmed,
)
from flowstudio.storage.readers.spellings import declared_tiers, detected_tiers
from flowstudio.storage.readers.spellings.numbers import number
from flowstudio.storage.readers.survey import Answer, Question, admitting
from flowstudio.storage.readers.table import STRING, Table, cell, shown
from flowstudio.storage.readers.warnings import abridged

_SHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])")
_Place = tuple[Table, int]


def detect(
    files: Sequence[SourceFile],
    settings: ReadSettings,
    work: Workspace,
    aliased: Sequence[Column] = (),
) -> Detection:
    """What the files hold under an alias of one of `aliased` counts as that column."""
    tables = [open_table(file, settings, work) for file in files]
    headers: dict[tuple[str, ...], str] = {}
    for table in tables:
        check_file_column(table, settings)
        if table.names_are_all:
            headers.setdefault(header_of(table), table.file.name)
    if tables and not any(table.names for table in tables):
        raise DataError(f"{tables[0].file.name} has no records, so its columns cannot be told.")
    with_columns = sum(bool(table.names) for table in tables)
    question = Question(detected_tiers(settings))

    def questions(table: Table) -> dict[int, Question]:
        untyped = (column for column in table.columns if not table.stored_type(column))
        return dict.fromkeys(untyped, question) if settings.infer_types else {}

    evidence = Evidence(tables, questions, work, copying=True)
    places, shadowed = _gathered(tables, aliased)

    columns, warnings = [], [warning for table in tables for warning in table.warnings]
    warnings += shadowed
    choices: dict[str, set[str]] = {"decimal_mark": set(), "date_order": set()}
    for name, same in places.items():
        common = _common_type(same, evidence, settings, work)
        columns.append(Column(name=name, type=str(common), optional=len(same) < with_columns))
        if common == STRING:
            warnings += list(_doubts(same, name, evidence))[:1]
        else:
            setting = "decimal_mark" if common.numeric else "date_order"
            choices[setting].update(_choices(same, evidence))

    for table in tables:
        for setting, value in table.found.items():
            choices.setdefault(setting, set()).add(value)
    # What differs from file to file cannot stand for the dataset.
    found = {setting: min(values) for setting, values in choices.items() if len(values) == 1}
    found["format"] = ", ".join(sorted(choices["format"]))
    empty = _empty(places, evidence, work)
    if settings.file_column:
        columns.append(Column(name=trimmed(settings.file_column), type="string"))
    sheets = tuple(dict.fromkeys(name for table in tables for name in table.sheets))
    return Detection(tuple(columns), found, abridged(warnings), empty, headers, sheets)


def _gathered(
    tables: Sequence[Table], aliased: Sequence[Column]
) -> tuple[dict[str, list[_Place]], list[str]]:
    """Each column's places by its name, and warnings about those that are left out."""
    owners = {as_matched(alias): each.name for each in aliased for alias in each.aliases}
    spelled: dict[str, str] = {}
    places: dict[str, list[_Place]] = {}
    warnings: dict[str, str] = {}
    for table in tables:
        claimed = dict(zip(locate(table.names, aliased), aliased, strict=True))
        for column in table.columns:
            name = claimed[column].name if column in claimed else table.names[column]
            if column not in claimed and (owner := owners.get(folded(name))):
                # As a column of its own, it would be taken from its owner in every other file.
                warnings[name] = (
                    f"{table.file.name}: {shown(name)} is left out, since it is an alias of "
                    f"{shown(owner)}, which the file has too. To read both, remove the alias."
                )
            else:
                name = spelled.setdefault(folded(name), name)
                places.setdefault(name, []).append((table, column))
    return places, [*warnings.values()]


def _empty(
    places: Mapping[str, Sequence[_Place]], evidence: Evidence, work: Workspace
) -> frozenset[str]:
    empty = set(places)
    typed: dict[Table, dict[int, str]] = {}
    for name, same in places.items():
        for table, column in same:
            answer = evidence.answers(table).get(column)
            if answer is None and table.stored_type(column):
                typed.setdefault(table, {})[column] = name
            elif answer is None or answer.examples:
                empty.discard(name)
    for table, names in typed.items():
        # The first rows settle nearly all columns, and spare reading them whole.
        for limit in ("LIMIT 100", ""):
            if asked := [column for column, name in names.items() if name in empty]:
                cells = [*map(cell, asked)]
                counts = ", ".join(f"count({each})" for each in cells)
                rows = f"SELECT {', '.join(cells)} FROM {table.rows} {limit}"
                with blaming(table.file):
                    [filled] = work.cursor.execute(f"SELECT {counts} FROM ({rows})").fetchall()
                empty -= {names[each] for each, n in zip(asked, filled, strict=True) if n}
    return frozenset(empty)


def _doubts(places: Sequence[_Place], name: str, evidence: Evidence) -> Iterator[str]:
    for table, column in places:
        if column in evidence.answers(table) and (doubt := evidence.doubt(table, column)):
            yield kept_as_text(table, name, doubt[1])
        elif (answer := evidence.answers(table).get(column)) and _is_too_precise(answer):
            reason = (
                "its numbers have more digits than a float keeps. To compute with them, "
                "change its type to a decimal, such as decimal(38,10)"
            )
            yield kept_as_text(table, name, reason)
        elif answer and (stray := _stray(answer, table.names[column])):
            reason = f"it holds the spreadsheet error {shown(stray)}. Correct or empty such cells"
            if not _SHEET_ERROR.fullmatch(stray):
                reason = "a row holds its name, as a repeated header does. Remove such rows"
            yield kept_as_text(table, name, reason)


def _stray(answer: Answer, header: str) -> str | None:
    """What a failed formula or a second header left among values that would have had a type."""
    strays = [t for t in answer.examples if _SHEET_ERROR.fullmatch(t) or t.strip() == header]
    others = [text for text in answer.examples if text not in strays]
    is_typed = strays and others and any(admitting(detected_tiers(ReadSettings()), others))
    return strays[0] if is_typed else None


def _is_too_precise(answer: Answer) -> bool:
    if answer.fitting or not any("." in text or "," in text for text in answer.examples):
        return False
    spellings = (number(Type("float"), mark, declared=False) for mark in ".,")
    is_long = any(len(text) > 15 for text in answer.examples)
    return is_long and any(all(map(each.admits, answer.examples)) for each in spellings)


def _choices(places: Sequence[_Place], evidence: Evidence) -> Iterator[str]:
    for table, column in places:
        spelling = column in evidence.answers(table) and evidence.spelling(table, column)
        if spelling and spelling.choice:
            yield spelling.choice


def _own_type(table: Table, column: int, evidence: Evidence) -> Type | None:
    """None for a column without values, which goes with any type."""
    answer = evidence.answers(table).get(column)
    if answer is None:
        with blaming(table.file):
            return table.stored_type(column) or STRING
    if not answer.examples:
        return None
    spelling = evidence.spelling(table, column)
    return spelling.type if spelling else STRING


def _common_type(
    places: Sequence[_Place], evidence: Evidence, settings: ReadSettings, work: Workspace
) -> Type:
    types = {place: own for place in places if (own := _own_type(*place, evidence))}
    wide = _widest(set(types.values()))
    for (table, column), own in types.items():
        if wide in (own, STRING):
            continue
        conversion = table.conversion(column, wide)
        if conversion is None:
            narrow = evidence.spelling(table, column)
            conversion = next(
                each.conversion(cell(column))
                for tier in declared_tiers(wide, settings)
                for each in tier
                if not narrow or narrow.choice in (None, each.choice)
            )
        with blaming(table.file):
            query = f"SELECT 1 FROM {table.rows} WHERE {conversion.misfit} LIMIT 1"
            if work.cursor.execute(query).fetchall():
                return STRING
    return wide


def _widest(types: set[Type]) -> Type:
    """The type that may hold all of these. Whether it does depends on the values."""
    kinds = {each.kind for each in types}
    if len(types) == 1:
        return next(iter(types))
    if kinds == {"date", "timestamp"}:
        return Type("timestamp")
    if kinds == {"binary", "string"}:
        return Type("binary")
    if not types or not all(each.numeric for each in types):
        return STRING
    if "float" in kinds:
        return Type("float")
    digits = [each.digits or (19, 0) for each in types]
    scale = max(after for _, after in digits)
    return Type("decimal", (min(38, scale + max(total - after for total, after in digits)), scale))
