"""Telling a last row that is a total from one that is data."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.base import SourceFile, Workspace
from flowstudio.storage.readers.doubts import Doubt, Settings
from flowstudio.storage.readers.table import cell, shown

_LABEL = re.compile(
    r"(?:grand |sub-?|overall )?"
    r"(?:total(?:s|e|es|t)?|totaal|sum|summe|summa|suma|somme|gesamt(?:summe|ergebnis)?"
    r"|insgesamt|итого|всего|合計|合计|总计)\b[\s:.]*(.*)",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"\W{0,3}[0-9][0-9.,'\s]{0,30}\W{0,2}")
_YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class LastRow:
    dropped: bool = False
    """Then the reader leaves it out, as it would with one more in `skip_footer`."""
    warnings: tuple[str, ...] = ()


def judge_last_row(
    file: SourceFile,
    cells: Sequence[str | None],
    above: int,
    rows: str,
    settings: ReadSettings,
    work: Workspace,
) -> LastRow:
    """`rows` is as in `Table`, and ends with `cells`. `above` counts the others, or some of them.

    Only a row that cannot well be data is dropped: "Total" is also a firm, and a film's first word.
    """
    cells = [(text or "").strip() for text in cells]
    filled = [text for text in cells if text]
    if settings.totals_row == "keep" or not above or not filled:
        return LastRow()
    label, has_gaps = _LABEL.fullmatch(filled[0]), len(filled) < len(cells)
    if label and any(re.search(r"\d", text) for text in filled[1:]):
        # The rows above a total may have been rounded after it was computed.
        sure = (has_gaps and not label[1]) or _sums_up(cells, rows, 1e-4, work)
        if not sure and label[1] and not has_gaps:
            return LastRow()
    elif above > 1 and not cells[0] and all(map(_is_amount, filled)):
        if not (sure := _sums_up(cells, rows, 1e-9, work)):
            return LastRow()
    else:
        return LastRow()
    if sure and settings.totals_row == "drop":
        return LastRow(dropped=True)
    return LastRow(warnings=(_doubt(file, filled[0], sure, settings),))


def _doubt(file: SourceFile, first: str, sure: bool, settings: ReadSettings) -> str:
    seen = f"{file.name}: the last row, which begins with {shown(first)}, looks like a total"
    footer = settings.skip_footer + 1
    keep: dict[str, Settings] = {"Keep it": {"totals_row": "keep"}}
    if sure:
        return Doubt(
            f"{seen}. It was kept. To drop such rows, set totals_row to drop. "
            f"To drop every file's last row, set skip_footer to {footer}.",
            "The last row looks like a total. Drop it?",
            {"Drop the totals row": {"totals_row": "drop"}, **keep},
        )
    warning = (
        f"{seen}, but is not the sum of the rows above. It was kept. "
        f"To drop every file's last row, set skip_footer to {footer}."
    )
    if settings.totals_row:
        return warning  # Either choice would undo what was decided for the other files.
    return Doubt(
        warning,
        "The last row is called a total, but does not add up. Drop it?",
        {"Drop the last row of every file, whatever it holds": {"skip_footer": footer}, **keep},
    )


def _is_amount(text: str | None) -> bool:
    return bool(text and _AMOUNT.fullmatch(text) and not _YEAR.fullmatch(text))


def _sums_up(cells: Sequence[str | None], rows: str, tolerance: float, work: Workspace) -> bool:
    # The last row is in the sum too, which makes that twice the total.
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
