"""Order and seeds, on an input that several threads share. Python works out what to expect."""

import hashlib
from collections import Counter
from functools import cache

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flowstudio.core.errors import Refused
from flowstudio.core.nodes import Input, Recipe
from flowstudio.core.quoting import quote_text
from flowstudio.core.schema import Column
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.notes import findings
from flowstudio.engines.queries import bind, define_tables, typed, write_parquet
from flowstudio.recipes import TYPES, check_recipe
from flowstudio.recipes.base import Context, Table

IDS = range(1, 300_001)
COLUMNS = (Column(name="id", type="integer"), Column(name="k", type="integer"))


def k(row):
    return row * row % 101 % 13


@cache
def shuffled(seed, rows):
    def draw(position):
        return hashlib.md5(f"{seed}:{position}".encode()).digest()

    return sorted(range(1, rows + 1), key=draw)


def context(*names):
    return Context(tuple(Table(name, COLUMNS) for name in names), {}, 1, None)


@pytest.fixture(scope="module", params=[1, 4], ids="{} threads".format)
def cursor(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")
    file = folder / "t.parquet"
    pq.write_table(pa.table({"id": IDS, "k": [*map(k, IDS)]}), file, row_group_size=20_000)
    with open_cursor(Sandbox(None, folder / "spill", "256MiB")) as connection:
        connection.execute(f"SET threads = {request.param}")
        define_tables(connection, dict.fromkeys("tu", f"FROM {quote_text(str(file))}"))
        yield connection


@pytest.fixture
def build(cursor, tmp_path):
    """Gives the ids in each output."""

    def ids(query):
        write_parquet(cursor, typed(query, bind(cursor, query)), tmp_path / "out.parquet")
        return pq.read_table(tmp_path / "out.parquet")["id"].to_pylist()

    return lambda kind, **settings: [*map(ids, TYPES[kind](**settings).queries(context("t")))]


def test_sort_and_top_n_break_ties_by_input_order(build):
    keys, expected = [{"column": "k", "descending": True}], sorted(IDS, key=k, reverse=True)
    assert build("sort", order=keys) == [expected]
    assert build("top_n", order=keys, n=500) == [expected[:500]]
    firsts = [row for group in range(13) for row in [r for r in IDS[:999] if k(r) == group][:3]]
    assert build("top_n", order=keys, n=3, group_by=["k"]) == [firsts]


@pytest.mark.parametrize(("keep", "rows"), [("first", IDS[::-1]), ("last", IDS)])
def test_distinct_keeps_the_first_or_last_row(build, keep, rows):
    kept = {k(row): row for row in rows}
    assert build("distinct", keys=["k"], keep=keep) == [sorted(kept.values(), key=k)]


def test_samples_are_of_the_filtered_rows_in_their_order(build):
    conditions = [{"column": "k", "operator": "in", "values": [*range(9)]}]
    passing = [row for row in IDS if k(row) < 9]
    assert build("filter", conditions=conditions) == [passing]
    first = {"method": "first", "count": 150_000}
    assert build("filter", conditions=conditions, sample=first) == [passing[:150_000]]
    drawn = sorted(passing[position - 1] for position in shuffled(5, len(passing))[:1000])
    assert build("filter", conditions=conditions, sample={"count": 1000, "seed": 5}) == [drawn]


def test_a_stratified_sample_gives_each_stratum_its_share(build):
    [rows] = build("filter", sample={"method": "stratified", "strata": ["k"], "ratio": "1.1%"})
    assert (len(rows), rows) == (3300, sorted(rows))
    sizes = Counter(map(k, rows))
    assert all(abs(sizes[group] - n * 0.011) < 1 for group, n in Counter(map(k, IDS)).items())


def test_a_split_shares_out_all_rows_in_their_order(build):
    order = shuffled(1, len(IDS))
    expected = [sorted(order[:210_000]), sorted(order[210_000:270_000]), sorted(order[270_000:])]
    assert build("split", by="ratio", parts=[{"ratio": 0.7}, {"ratio": "20%"}]) == expected
    expected = [[row for row in IDS if k(row) < 9], [row for row in IDS if k(row) >= 9]]
    assert build("split", column="k", parts=[{"values": [*range(9)]}]) == expected


def test_a_match_rate_counts_billions_of_pairs_without_making_them(cursor):
    def said(operator):
        join = {"conditions": [{"left": "k", "operator": operator, "right": "k"}]}
        notes = TYPES["join"](joins=[join]).notes(context("t", "u"))
        return [each.message for each in findings(cursor, notes)]

    rate, repeats = said("=")
    assert rate.startswith("100% match: 300,000 of 300,000 rows of t")
    assert f"300,000 rows have up to {max(Counter(map(k, IDS)).values()):,} matches" in repeats
    assert said("<=")[0] == "100% match: 1,000 of the first 1,000 rows of t."


@pytest.mark.parametrize(
    ("kind", "inputs", "settings"),
    [
        ("split", "t", {"parts": [{}, {"discard": True}, {}]}),
        ("join", "tu", {"joins": [{"unmatched_left": True, "unmatched_right": True}]}),
    ],
)
def test_an_output_cannot_be_left_out_for_the_next_to_take_its_rows(kind, inputs, settings):
    fields = {"inputs": [Input(item=name, alias=name) for name in inputs], "settings": settings}
    recipe = Recipe(kind="recipe", id="r", name="r", type=kind, outputs=["a", "c"], **fields)
    with pytest.raises(Refused, match="outputs must number exactly 3, not 2"):
        check_recipe(recipe, {})
