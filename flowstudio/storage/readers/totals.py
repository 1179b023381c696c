"""Telling rows that are totals from those that are data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.doubts import Doubt, Settings
from flowstudio.storage.readers.table import cell, shown

_LABEL = re.compile(
    r"(?:grand |sub-?|overall )?"
    r"(?:total(?:s|e|es|t)?|totaal|sum|summe|summa|suma|somme|gesamt(?:summe|ergebnis|betrag)?"
    r"|(?:end|zwischen)summe|ergebnis|insgesamt|итого|всего|合計|合计|总计)\b[\s:.]*(.*)",
    re.IGNORECASE,
)
# As a spreadsheet's subtotals and pivot tables call theirs.
_GROUP_LABEL = re.compile(r"(.+) (?:total|ergebnis|summe)", re.IGNORECASE)
_AMOUNT = re.compile(r"\W{0,3}[0-9][0-9.,'\s]{0,30}\W{0,2}")
_YEAR = re.compile(r"(19|20)\d\d")

HEAD = 100
"""How many first rows are searched for subtotals. Searching all would take another scan."""
TAIL = 6
"""How many last rows are looked at: a total, and the notes that may stand below it."""

Cells = Sequence[str | None]


@dataclass(frozen=True)
class LastRow:
    dropped: int = 0
    """The reader leaves out so many rows, as it would with that many more in `skip_footer`."""
    warnings: tuple[str, ...] = ()


def judge_totals(
    file: SourceFile,
    head: Sequence[Cells],
    tail: Sequence[Cells],
    count: int,
    rows: str,
    settings: ReadSettings,
    work: Workspace,
) -> LastRow:
    """`rows` is as in `Table`, from `head` to `tail`. `count` counts them, or some of them.

    Only a row that cannot well be data is dropped: "Total" is also a firm, and a film's first word.
    """
    if settings.totals_row == "keep":
        return LastRow()
    last = _judge_tail(file, tail, count, rows, settings, work)
    kept = [*head[: max(count - last.dropped, 0)], *tail[: len(tail) - last.dropped]]
    if last.warnings or count < 2 or not (label := next(filter(None, map(_subtotal, kept)), None)):
        return last
    warning = (
        f"{file.name}: a row that begins with {shown(label)} looks like a total among the data. "
        "It was kept, so a sum may count its figures twice. Remove such rows with a Filter recipe."
    )
    return LastRow(last.dropped, (warning,))


def _label(text: str) -> re.Match[str] | None:
    """Its group holds the words beside the one that means a total."""
    return _LABEL.fullmatch(text) or _GROUP_LABEL.fullmatch(text)


def _subtotal(row: Cells) -> str | None:
    filled = [bare for text in row if (bare := (text or "").strip())]
    if not 1 < len(filled) < len(row) or not (label := _label(filled[0])):
        return None
    plain = not label[1] or label.re is _GROUP_LABEL
    return filled[0] if plain and all(map(_is_amount, filled[1:])) else None


def _judge_tail(
    file: SourceFile,
    tail: Sequence[Cells],
    count: int,
    rows: str,
    settings: ReadSettings,
    work: Workspace,
) -> LastRow:
    notes: list[list[str]] = []
    for row in reversed(tail):
        cells = [(text or "").strip() for text in row]
        filled = [text for text in cells if text]
        sure = _is_total(cells, count - len(notes) - 1, rows, work)
        if sure is not None:
            # A row of several cells may be data that lacks its figures.
            droppable = sure and all(len(note) < 2 for note in notes)
            if droppable and settings.totals_row == "drop":
                return LastRow(dropped=len(notes) + 1)
            doubt = _doubt(file, filled[0], len(notes), sure, droppable, settings)
            return LastRow(warnings=(doubt,))
        if any(map(_is_amount, filled)):
            break
        notes.append(filled)
    return LastRow()


def _is_total(cells: Sequence[str], above: int, rows: str, work: Workspace) -> bool | None:
    """False if it is only called one, and None if nothing speaks for it."""
    filled = [text for text in cells if text]
    if above < 1 or not filled:
        return None
    label, has_gaps = _label(filled[0]), len(filled) < len(cells)
    if label and any(re.search(r"\d", text) for text in filled[1:]):
        # The rows above a total may have been rounded after it was computed.
        sure = (has_gaps and not label[1]) or _sums_up(cells, rows, 1e-4, work)
        return None if not sure and label[1] and not has_gaps else sure
    if above > 1 and not cells[0] and all(map(_is_amount, filled)):
        return _sums_up(cells, rows, 1e-9, work) or None
    return None


def _doubt(
    file: SourceFile, first: str, notes: int, sure: bool, droppable: bool, settings: ReadSettings
) -> str:
    row = "a row near the end" if notes else "the last row"
    last = f"last {notes + 1} rows" if notes else "last row"
    seen = f"{file.name}: {row}, which begins with {shown(first)}, looks like a total"
    footer = settings.skip_footer + notes + 1
    by_footer = f"To drop every file's {last}, set skip_footer to {footer}."
    keep: dict[str, Settings] = {"Keep it": {"totals_row": "keep"}}
    question = f"{row.capitalize()} looks like a total. Drop it?"
    if droppable:
        drop = "Drop it and the notes below" if notes else "Drop the totals row"
        return Doubt(
            f"{seen}. It was kept. To drop such rows, set totals_row to drop. {by_footer}",
            question,
            {drop: {"totals_row": "drop"}, **keep},
        )
    if not sure:
        seen += ", but is not the sum of the rows above"
        question = f"{row.capitalize()} is called a total, but does not add up. Drop it?"
    warning = f"{seen}. It was kept. {by_footer}"
    if settings.totals_row:
        return warning  # Either choice would undo what was decided for the other files.
    drop = f"Drop the {last} of every file, whatever {'they hold' if notes else 'it holds'}"
    return Doubt(warning, question, {drop: {"skip_footer": footer}, **keep})


def _is_amount(text: str | None) -> bool:
    return bool(text and _AMOUNT.fullmatch(text) and not _YEAR.fullmatch(text))


def _sums_up(cells: Cells, rows: str, tolerance: float, work: Workspace) -> bool:
    # The row is in the sum too, which makes that twice the total.
    tests = [
        f"abs(sum(TRY_CAST({value} AS DOUBLE)) / {2 * total} - 1) < {tolerance}"
        for column, text in enumerate(cells)
        if text and _AMOUNT.fullmatch(text)
        for value, total in _readings(column, text)
    ]
    work.check()
    query = f"SELECT {' OR '.join(tests)} FROM {rows}"
    return bool(tests and work.cursor.execute(query).fetchall()[0][0])


def _readings(column: int, text: str) -> Iterator[tuple[str, float]]:
    """Under each decimal mark: SQL for the column's numbers, and the one that `text` is."""
    for mark in ".,":
        noise = f"[^-0-9{mark}]"
        bare = re.sub(noise, "", text).replace(",", ".")
        if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", bare) and float(bare):
            value = f"regexp_replace(CAST({cell(column)} AS VARCHAR), '{noise}', '', 'g')"
            yield f"replace({value}, ',', '.')", float(bare)
