import gzip
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from flowstudio.core.errors import DataError
from flowstudio.core.sources import ReadSettings
from flowstudio.storage.readers.delimited.body import Body
from flowstudio.storage.readers.delimited.layout import find_layout
from flowstudio.storage.readers.delimited.staging import stage
from tests.readers.helpers import load, workspace, written

quick = settings(derandomize=True, deadline=None, database=None, max_examples=80)

# The first row leaves no doubt about types, decimal mark and date order.
FIRST = {"string": "é", "integer": 1, "float": 0.5, "date": date(2024, 1, 31), "boolean": True}
VALUES = {
    "string": st.text("ab1é€ ,;|\t\"'\\\n\r", max_size=6),
    "integer": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(allow_nan=False),
    "date": st.dates(date(1000, 1, 1)),
    "boolean": st.booleans(),
}


@st.composite
def saved_tables(draw):
    types = ["integer", *draw(st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=4))]
    cells = [VALUES["integer"], *(st.none() | VALUES[each] for each in types[1:])]
    rows = [tuple(FIRST[each] for each in types), *draw(st.lists(st.tuples(*cells), max_size=6))]
    separator = draw(st.sampled_from(",;\t|"))
    mark = draw(st.sampled_from(".,"))
    date_format = draw(st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y"]))
    quote_all = draw(st.booleans())

    def spelled(value):
        if value is None:
            return ""
        text = value.strftime(date_format) if isinstance(value, date) else str(value)
        if isinstance(value, float):
            text = text.replace(".", mark)
        if quote_all or not text or set(text) & {separator, '"', "\n", "\r"}:
            return '"' + text.replace('"', '""') + '"'
        return text

    names = [f"n{n}" for n in range(len(types))]
    lines = draw(st.sampled_from([[], [""], ["Report"], ["Report", ""]]))
    lines = [*lines, *(separator.join(map(spelled, row)) for row in [names, *rows])]
    end = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    text = end.join(lines) + end * draw(st.integers(0, 2))
    content = text.encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return gzip.compress(content) if draw(st.booleans()) else content, names, types, rows


@quick
@given(saved_tables())
def test_any_table_in_any_dialect_reads_back(saved):
    content, names, types, rows = saved
    result = load(content)
    assert (result.names, result.types, result.rows) == (names, types, rows)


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
