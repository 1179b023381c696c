"""All that Spark may run gives DuckDB's answer."""

import re
from pathlib import Path

import pytest

from flowstudio.core.errors import DataError
from flowstudio.engines.spark import aggregates, casts, functions, windows
from flowstudio.engines.spark.terms import Unfit
from tests.spark import expressions, queries
from tests.spark.comparing import near
from tests.spark.expressions import FAILING, NEAR, SAME, ZONE

SHORT = {"i i2", "f", "s i", "z z2", "groups", "windows 3", "full join", "in"}


def selected(names):
    return [pytest.param(each, marks=() if each in SHORT else pytest.mark.every) for each in names]


def over_values(both, columns):
    return {"t": both.stored(expressions.table(*columns.split()), zone=ZONE)}


def differences(both, columns, listed, agree):
    """For each expression that differs: the values, DuckDB's result and Spark's."""
    names, tables = ["id", *columns.split()], over_values(both, columns)
    computed = (f"{each} AS c{n}" for n, each in enumerate(listed))
    query = f"SELECT {', '.join([*names, *computed])} FROM t ORDER BY id"
    found = {}
    rows = zip(both.on_duckdb(query, tables, ZONE), both.on_spark(query, tables, ZONE), strict=True)
    for ours, theirs in rows:
        for expression, a, b in zip([*names, *listed], ours, theirs, strict=True):
            if not agree(a, b):
                found.setdefault(expression, (ours[1 : len(names)], a, b))
    return "\n".join(f"{expression}: {each}" for expression, each in found.items())


@pytest.mark.parametrize("columns", selected(SAME))
def test_an_expression_gives_the_same_values(both, columns):
    assert not (found := differences(both, columns, SAME[columns], lambda a, b: a == b)), found


@pytest.mark.every
@pytest.mark.parametrize("columns", NEAR)
def test_or_the_same_but_for_the_last_digit(both, columns):
    assert not (found := differences(both, columns, NEAR[columns], near)), found


@pytest.mark.every
@pytest.mark.parametrize(("columns", "text"), [(k, e) for k in FAILING for e in FAILING[k]])
def test_what_fails_on_duckdb_fails_on_spark(both, columns, text):
    for run in (both.on_duckdb, both.on_spark):
        with pytest.raises(DataError) as failure:
            run(f"SELECT {text} AS v FROM t", over_values(both, columns), ZONE)
    assert re.search(
        r"(?i)overflow|zero|convert|parse|range|represented|No |valid", str(failure.value)
    )


@pytest.mark.every
@pytest.mark.parametrize(
    ("value", "text", "says"),
    [
        ("'0b11'", "TRY_CAST(v AS INTEGER)", 'cannot be sure to read "0b11" as the integer'),
        ("'1_000'", "TRY_CAST(v AS DOUBLE)", "cannot be sure"),
        ("'24-1-5'", "TRY_CAST(v AS DATE)", "cannot be sure"),
        ("DATE 'infinity'", "year(v)", "the years 1 to 9999"),
        ("TIMESTAMP '-infinity'", "v::DATE", "the years 1 to 9999"),
    ],
)
def test_a_value_that_only_duckdb_can_read_fails_the_build(both, value, text, says):
    with pytest.raises(DataError, match=says):
        both.on_spark(f"SELECT {text} AS v FROM t", {"t": both.stored(f"SELECT {value} AS v")})


@pytest.fixture(scope="module")
def tables(both):
    return {"t": both.stored(*queries.T), "u": both.stored(queries.U)}


@pytest.mark.parametrize("name", selected(queries.QUERIES))
def test_a_query_gives_the_same_rows(both, tables, name):
    query = f"SELECT * FROM ({queries.QUERIES[name]}) ORDER BY ALL"
    # Over several files, DuckDB's threads decide which row its `last` meets last.
    whole = both.stored(f"FROM ({tables['t']}) ORDER BY id")
    ours, theirs = both.on_duckdb(query, tables | {"t": whole}), both.on_spark(query, tables)
    pairs = (enumerate(zip(*rows, strict=True)) for rows in zip(ours, theirs, strict=True))
    assert {n: (a, b) for row in pairs for n, (a, b) in row if not near(a, b)} == {}


@pytest.mark.every
def test_a_subquery_with_several_rows_fails(both, tables):
    for where in ("u.k = t.k", "u.k = 1"):
        with pytest.raises(DataError, match="More than one row"):
            both.on_spark(f"SELECT (SELECT g FROM u WHERE {where}) AS g FROM t", tables)


@pytest.mark.every
def test_odd_names_and_infinite_dates_pass_through(both):
    row = """SELECT DATE 'infinity' AS "a.b `c`", TIMESTAMP '-infinity' AS _metadata, 1 AS file,
        2 AS "Ö", 3 AS "é", 'x' AS " ${x},;{}()=\n" """
    tables = {"t": both.stored(row)}
    assert both.on_spark("FROM t", tables) == both.on_duckdb("FROM t", tables)


REFUSED = {
    "SELECT levenshtein(g, 'a') AS v FROM t": "levenshtein()",
    "SELECT random() AS v": "random()",
    "SELECT list(k) AS v FROM t": "list()",
    "SELECT f::VARCHAR AS v FROM t": "a cast from float to string",
    "SELECT k::FLOAT AS v FROM t": "values of type float",
    "SELECT k & 1 AS v FROM t": "the operator &",
    "SELECT clock FROM t": 'the time column "clock"',
    "SELECT [k] AS v FROM t": "a column of type list",
    "SELECT id FROM t ORDER BY g COLLATE nocase": "COLLATE",
    "SELECT g COLLATE nocase = 'A' AS v FROM t": "COLLATE",
    "SELECT regexp_matches(g, '(?m)^a') AS v FROM t": "(?m in a regular expression",
    "SELECT regexp_matches(g, g) AS v FROM t": "a regular expression that is not a constant",
    "SELECT regexp_replace(g, 'a*', '-', 'g') AS v FROM t": "that can match nothing",
    "SELECT strftime(d, '%U') AS v FROM t": "%U in a format of strftime()",
    "SELECT substr(g, -1) AS v FROM t": "substring() with a start below 1",
    "SELECT g, count(*) AS n FROM t GROUP BY ROLLUP (g)": "ROLLUP",
    "SELECT last_value(k) OVER (ORDER BY g) AS v FROM t": "last_value() over a RANGE",
    "SELECT id FROM t ASOF JOIN u ON t.k >= u.k": "ASOF JOIN",
    "SELECT id FROM t USING SAMPLE 3": "SAMPLE",
    "SELECT unnest([k]) AS v FROM t": "UNNEST",
    "FROM range(3)": "range()",
    "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n FROM r) FROM r": "RECURSIVE",
}


@pytest.mark.parametrize("query", REFUSED)
def test_anything_else_is_refused_by_name(both, tables, query):
    with pytest.raises(Unfit, match=re.escape(REFUSED[query])):
        both.translation(query, tables)


def test_no_text_of_a_users_reaches_spark(both, tables):
    text = "x'); SELECT reflect('java.lang.System', 'getenv'), ${env:HOME} FROM parquet.`/` --"
    query = f'SELECT g || $${text}$$ AS "{text}" FROM t AS "{text}" /* {text} */'
    assert not re.search(r"reflect|\$|`|parquet\.", both.translation(query, tables).sql)


def test_every_signature_and_cast_is_compared(both, tables, monkeypatch):
    used, call, cast, rule = set(), functions.call, casts.cast, aggregates._rule

    def note(table, name, values):
        letters = "".join(each.kind.letter for each in values)
        used.add((name, next(form for form in table[name] if re.fullmatch(form, letters))))

    def noting_call(name, values, result):
        note(functions.FUNCTIONS, name, values)
        return call(name, values, result)

    def noting_rule(name, values):
        note(aggregates.AGGREGATES, name, values)
        return rule(name, values)

    def noting_cast(value, to, **more):
        used.update(k for k in casts.CASTS if value.kind.letter in k[0] and to.letter in k[1])
        return cast(value, to, **more)

    monkeypatch.setattr("flowstudio.engines.spark.expressions.call", noting_call)
    monkeypatch.setattr("flowstudio.engines.spark.expressions.cast", noting_cast)
    monkeypatch.setattr(aggregates, "_rule", noting_rule)
    for columns, listed in (*SAME.items(), *NEAR.items()):
        query = f"SELECT {', '.join(f'{e} AS c{n}' for n, e in enumerate(listed))} FROM t"
        both.translation(query, over_values(both, columns), ZONE)
    both.translation(queries.QUERIES["groups"], tables)
    allowed = {**functions.FUNCTIONS, **aggregates.AGGREGATES}
    assert {*casts.CASTS, *((k, form) for k in allowed for form in allowed[k])} - used == set()


def test_the_manual_lists_just_what_is_allowed():
    page = (Path(__file__).parents[2] / "docs" / "spark.md").read_text()
    section = page.split("\n## Functions\n")[1].split("\n#")[0]
    cells = (row.split(" | ")[1] for row in section.splitlines() if row.startswith("| "))
    named = {each.replace("\\|", "|") for cell in cells for each in re.findall("`(.+?)`", cell)}
    assert named == {
        *functions.FUNCTIONS,
        *aggregates.AGGREGATES,
        *aggregates.IN_ORDER,
        *(*windows.RANKS, *windows.PLACES, *windows.PICKS),
        "list_filter",
    }
