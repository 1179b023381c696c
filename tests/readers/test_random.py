import gzip
from datetime import date
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers import shelf, survey
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.layout import find_layout
from flowstudio.storage.readers.delimited.staging import stage
from tests.readers.helpers import load, refusal, workspace, written

quick = settings(derandomize=True, deadline=None, database=None, max_examples=80)

# The first row leaves no doubt about types, decimal mark and date order.
FIRST = {
    "string": "é",
    "code": "007",
    "integer": 1,
    "float": 0.5,
    "date": date(2024, 1, 31),
    "boolean": True,
}
VALUES = {
    "code": st.text("019", min_size=1, max_size=25),
    "string": st.just("NA") | st.text("ab1é€ ,;|\t\"'\\\n\r", max_size=6),
    "integer": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(allow_nan=False),
    "date": st.dates(date(1000, 1, 1)),
    "boolean": st.booleans(),
}


HEADERS = ["n{}", " n{} ", "é {}", 'a "{}"']
DATE_FORMATS = ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y"]


@st.composite
def saved_tables(draw):
    """A file, and what reading it gives: names, types, rows, and words of its warnings."""
    types = ["integer", *draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=4))]
    cells = [VALUES["integer"], *(st.none() | VALUES[each] for each in types[1:])]
    rows = [tuple(FIRST[each] for each in types), *draw(st.lists(st.tuples(*cells), max_size=6))]
    separator = draw(st.sampled_from(",;\t|"))
    mark = draw(st.sampled_from(".,"))
    thousands = draw(st.sampled_from(["", "\xa0", "'", "," if mark == "." else "."]))
    date_format = draw(st.sampled_from(DATE_FORMATS))
    missing = draw(st.sampled_from(["", "NA", "N/A", "null"]))
    quote_all = draw(st.booleans())
    # A number with two groups of thousands shows which mark is which.
    rows[0] = (1_234_567, *rows[0][1:])

    def quoted(text):
        if quote_all or not text or set(text) & {separator, '"', "\n", "\r"}:
            return '"' + text.replace('"', '""') + '"'
        return text

    def spelled(value, kind):
        if value is None:
            return "" if kind in ("string", "code") else missing
        if kind in ("integer", "float"):
            return quoted(f"{value:,}".translate({ord(","): thousands, ord("."): mark}))
        return quoted(value.strftime(date_format) if kind == "date" else str(value))

    header = [draw(st.sampled_from(HEADERS)).format(n) for n in range(len(types))]
    lines = [separator.join(map(spelled, row, types)) for row in rows]
    warnings = []
    if draw(st.booleans()):
        rows.append((7, *[None] * (len(types) - 1)))
        lines += ["7", lines[0], lines[0]]
        rows += [rows[0], rows[0]]
        warnings.append("fewer cells")
    blank = draw(st.sampled_from([[], [""], [separator * (len(types) - 1)]]))
    lines[1:1] = blank
    titles = draw(st.sampled_from([[], [""], ["Report"], ["Report", ""]]))
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = end.join([*titles, separator.join(map(quoted, header)), *lines])
    text += end * draw(st.integers(0, 2))
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
    content = text.encode(draw(st.sampled_from(encodings)))
    names, types = [name.strip() for name in header], [t.replace("code", "string") for t in types]
    return gzip.compress(content) if draw(st.booleans()) else content, names, types, rows, warnings


@quick
@given(saved_tables(), st.booleans())
def test_any_table_in_any_dialect_reads_back(saved, as_if_large):
    content, names, types, rows, warnings = saved
    with (
        patch.object(shelf, "LARGE_BYTES", 0 if as_if_large else 10**9),
        patch.object(survey, "_FIRST_ROWS", 2),
    ):
        result = load(content)
    assert (result.names, result.types, result.rows) == (names, types, rows)
    assert all(map(result.warns, warnings))


@settings(quick, max_examples=20)
@given(
    st.lists(st.sampled_from(["a", "A", " b", "", "a_2"]), min_size=2, max_size=4),
    st.lists(st.sampled_from(["2", "2", '"x\ny"']), max_size=4),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_any_dialect_names_what_is_doubtful_or_wrong(names, values, separator, end):
    def row(*cells):
        return separator.join([*cells, *["5"] * (len(names) + 1)][: len(names) + 2]) + end

    header = ["id", "day", *names]
    text = row(*header) + row("p", "01/02/2024") * 2
    text += "".join(row("q", "03/04/2024", value) + end for value in values)
    result = load(text + row("Total", ""))
    assert len({name.lower() for name in result.names}) == len(header)
    assert "a_2" in result.names or names.count("a_2") != 1
    assert len(result.rows) == len(values) + 3
    assert result.warns("day", "date_order")
    assert result.warns("total")
    assert f"line {len(text.splitlines()) + 1}:" in refusal(text + f"r{separator}" + row("s"))


@quick
@given(
    st.sampled_from(["a\n", "a,b\n", "a,b\r\n", '\ufeff"a,",b\n', "t\n\na,b,\n"]),
    st.lists(st.sampled_from(["x", "x", ",", ",", '"', '"x"', " ", "\n", "\r\n"]), max_size=10),
)
def test_duckdb_is_given_the_rows_that_our_parser_sees(header, pieces):
    with workspace() as work:
        file = written(work, header + "".join(pieces))
        body = Body.of(file, find_layout(file, ReadSettings()), 0, work)
        try:
            ours = [(*row.cells, *[None] * (body.width - len(row.cells))) for row in body.records()]
        except DataError:
            ours = None
        try:
            staged = work.cursor.execute(f"FROM {stage(body).rows}").fetchall()
        except DataError:
            staged = None
        assert staged == ours
