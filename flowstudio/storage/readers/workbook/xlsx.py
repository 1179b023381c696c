"""Workbooks as Excel has saved them since 2007.

The sheets are parsed here. calamine gives an error cell as an empty one, keeps number formats to
itself, and allocates the whole rectangle around a sheet's cells, which can abort the process.
"""

import re
from collections.abc import Generator, Sequence
from functools import cache, cached_property
from xml.parsers import expat

from flowstudio.core import limits
from flowstudio.core.errors import DataError
from flowstudio.storage.readers.workbook.book import Book, Merge, Row, damaged, unreadable
from flowstudio.storage.readers.workbook.cells import (
    BOOLEANS,
    PLAIN,
    Cell,
    Kind,
    Style,
    number_cell,
    style_of,
)
from flowstudio.storage.readers.workbook.package import LocalNames, Package

_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})["']""")
_MOST_MERGES = 100_000
_MOST_TEXT_BYTES = 10**9
_TRUE = ("1", "true")


class Xlsx(Book):
    format = "xlsx"

    def __init__(self, package: Package) -> None:
        self._package = package
        with package.blaming():
            main = dict(package.related("").values()).get("officeDocument", "xl/workbook.xml")
            self._check_kind(main)
            related = package.related(main)
            self._others = dict(related.values())
            paths = ("sheets/sheet", "workbook/workbookPr", "workbook/calcPr")
            found = package.elements(main, *paths)
            sheets = [each for name, each in found if name == "sheet"]
            self._parts = {
                _unescaped(each["name"]): related[each["id"]][1]
                for each in sheets
                if each.get("id") and related[each["id"]][0] == "worksheet"
            }
        self.sheets = [*self._parts]
        self.hidden = frozenset(
            _unescaped(each["name"]) for each in sheets if each.get("state", "visible") != "visible"
        )
        self._from_1904 = any(each.get("date1904") in _TRUE for _, each in found)
        self._uncalculated = any(each.get("fullCalcOnLoad") in _TRUE for _, each in found)

    def merges(self, sheet: str) -> Sequence[Merge]:
        """They are listed after the cells, and searching for them is far quicker than parsing."""
        found: dict[Merge, None] = {}
        before = b""
        with self._package.blaming():
            for chunk in self._package.chunks(self._parts[sheet]):
                for left, top, right, bottom in _MERGE.findall(before + chunk):
                    columns = _column(left.decode()), _column(right.decode())
                    found[Merge(int(top), int(bottom), *columns)] = None
                if len(found) > _MOST_MERGES:
                    break
                before = chunk[-100:]
        return [*found]

    def rows(self, sheet: str) -> Generator[Row]:
        with self._package.blaming():
            yield from self._rows(self._parts[sheet])

    def _rows(self, part: str) -> Generator[Row]:
        parser, local, file = expat.ParserCreate(), LocalNames(), self._package.file
        texts, styles, from_1904 = self._texts, self._styles, self._from_1904
        text, done = _Text(parser), list[Row]()
        cells: dict[int, Cell] = {}
        current: dict[str, str] = {}
        row, column, is_formula, in_data = 0, -1, False, False

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal row, column, cells, current, is_formula, in_data
            name = local[name]
            if name == "c":
                place = attributes.get("r")
                column = _column(place.rstrip("0123456789")) if place else column + 1
                current, is_formula, text.parts = attributes, False, None
            elif name in ("v", "t"):
                text.open()
            elif name == "f":
                is_formula = True
            elif name == "row" and in_data:
                above, row = row, int(attributes.get("r", row + 1))
                if not above < row < 2**31:
                    raise damaged(file)
                column, cells = -1, {}
            elif name == "rPh":
                text.muted = True
            elif name == "sheetData":
                in_data = True

        def end(name: str) -> None:
            nonlocal in_data
            name = local[name]
            if name in ("v", "t"):
                parser.CharacterDataHandler = None
            elif name == "c" and in_data:
                if filled := value(None if text.parts is None else "".join(text.parts)):
                    cells[column] = filled
            elif name == "row" and in_data and cells:
                done.append((row, cells))
            elif name == "rPh":
                text.muted = False
            elif name == "sheetData":
                in_data = False

        def value(written: str | None) -> Cell | None:
            kind = current.get("t", "n")
            if not written:
                if is_formula and (written is None or kind != "str"):
                    return None, None, Kind.UNCALCULATED
                return ("", None, Kind.TEXT) if kind == "inlineStr" and written == "" else None
            if kind == "n":
                style = styles.get(current.get("s", "0"), PLAIN)
                if is_formula and written == "0" and self._uncalculated:
                    return *number_cell(0, style, from_1904)[:2], Kind.PLACEHOLDER
                is_long = 15 < len(written) < 100 and written.lstrip("-").isdigit()
                return number_cell(int(written) if is_long else float(written), style, from_1904)
            if kind == "s":
                return texts[int(written)], None, Kind.TEXT
            if kind == "b":
                return BOOLEANS[written.strip() in _TRUE]
            if kind == "e":
                return None, written, Kind.ERROR
            if kind == "d":
                return _iso(written, styles.get(current.get("s", "0"), PLAIN)), None, Kind.OTHER
            return _unescaped(written), None, Kind.TEXT

        parser.StartElementHandler, parser.EndElementHandler = start, end
        for _ in self._package.feed(parser, part):
            limits.check_cell(f"{file.name}, row {row}", text.length)
            limits.check_columns(f"{file.name}, row {row}", column + 1)
            yield from done
            done.clear()

    def _check_kind(self, main: str) -> None:
        package, file = self._package, self._package.file
        if main.endswith(".bin"):
            raise unreadable(file, "a binary Excel workbook (xlsb)")
        if "content.xml" in package and "mimetype" in package:
            raise unreadable(file, "an OpenDocument file, such as an ods workbook")
        if main.startswith(("word/", "ppt/")):
            raise unreadable(file, "a Word or PowerPoint file")
        if main not in package:
            raise DataError(
                f"{file.name} is a zip archive, which cannot be read. "
                "Unpack it, and use the files inside."
            )

    @cached_property
    def _styles(self) -> dict[str, Style]:
        if (part := self._others.get("styles", "")) not in self._package:
            return {}
        found = self._package.elements(part, "numFmts/numFmt", "cellXfs/xf")
        patterns = {each["numFmtId"]: each["formatCode"] for name, each in found if name != "xf"}
        numbers = [each.get("numFmtId", "0") for name, each in found if name == "xf"]
        return {str(n): style_of(int(each), patterns.get(each)) for n, each in enumerate(numbers)}

    @cached_property
    def _texts(self) -> list[str]:
        """The distinct texts of all sheets, which cells refer to by number."""
        texts: list[str] = []
        if (part := self._others.get("sharedStrings", "")) not in self._package:
            return texts
        parser, local = expat.ParserCreate(), LocalNames()
        text = _Text(parser)

        def start(name: str, _: object) -> None:
            if local[name] == "t":
                text.open()
            elif local[name] == "rPh":
                text.muted = True

        def end(name: str) -> None:
            parser.CharacterDataHandler = None
            if local[name] == "si":
                texts.append(_unescaped("".join(text.parts or ())))
                text.parts = None
            elif local[name] == "rPh":
                text.muted = False

        parser.StartElementHandler, parser.EndElementHandler = start, end
        for _ in self._package.feed(parser, part, _MOST_TEXT_BYTES):
            limits.check_cell(self._package.file.name, text.length)
        return texts


class _Text:
    """A value, gathered from the runs of differently styled text that it is written in."""

    def __init__(self, parser: expat.XMLParserType) -> None:
        self._parser = parser
        self.parts: list[str] | None = None
        self.muted = False
        """Inside a guide to pronunciation, which is no part of the text."""

    def open(self) -> None:
        if self.parts is None:
            self.parts = []
        if not self.muted:
            self._parser.CharacterDataHandler = self.parts.append

    @property
    def length(self) -> int:
        return sum(map(len, self.parts or ()))


@cache
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(letters)
    return sum(26**n * (ord(each) - 64) for n, each in enumerate(reversed(letters))) - 1


def _unescaped(text: str) -> str:
    def decoded(run: re.Match[str]) -> str:
        return bytes.fromhex(re.sub("[_x]", "", run[0])).decode("utf-16-be", "replace")

    return _ESCAPES.sub(decoded, text) if "_x" in text else text


def _iso(written: str, style: Style) -> str:
    """Strict workbooks spell their dates out. A zone after them means nothing to Excel."""
    day, _, clock = written.removesuffix("Z").partition("T")
    if style.date and not style.time and not clock.strip("0:."):
        return day
    return f"{day} {clock}".strip()
