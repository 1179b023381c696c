"""Queries over `t` and `u` for each construct that Spark is allowed to run."""

# `t` has two files. `g` and `k` have ties and nulls, and `id` tells the stored order.
_T = """
SELECT range AS id, ['b', 'a', NULL, 'é', ''][range * 7 % 5 + 1] AS g,
    nullif(range * 11 % 7 - 3, 2) AS k, nullif(range % 4, 3) = 1 AS b,
    (nullif(range * 13 % 9, 4) * 1.25 - 3)::DECIMAL(8,2) AS m, nullif(range * 5 % 8, 1) / 4 AS f,
    ['1', 'nan', '-inf', NULL, 'inf', '-2.5']::DOUBLE[] AS odds, odds[range % 6 + 1] AS odd,
    if(range % 2 = 0, 9223372036854775807, -9223372036854775000) AS big,
    DATE '2024-02-25' + nullif(range * 3 % 10, 4)::INTEGER AS d, TIME '12:00' AS clock
FROM range({}, {})
"""
T = (_T.format(0, 13), _T.format(13, 30))
U = "SELECT * FROM (VALUES (1, 'a'), (1, 'b'), (-3, NULL), (NULL, 'a'), (9, 'z')) AS u(k, g)"

AGGREGATES = [
    *("count(*)", "count(k)", "count(DISTINCT g)", "sum(k)", "sum(m)", "sum(f)", "sum(odd)"),
    *("sum(big)::VARCHAR", "avg(k)", "mean(m)", "avg(f)", "avg(big)", "min(g)", "max(g)"),
    *("min(odd)", "max(odd)", "max(d)", "min(b)", "bool_and(b)", "bool_or(b)", "median(k)"),
    *("median(f)", "stddev(f)", "stddev_samp(k)", "stddev_pop(m)", "variance(f)", "var_samp(k)"),
    *("median(odd)", "var_pop(odd)", "stddev(odd)", "avg(odd)", "mean(id)", "mean(-f)"),
    *("var_pop(f)", "sum(k) FILTER (WHERE b)", "count(*) FILTER (WHERE k > 0)"),
]
GROUPED = [
    *AGGREGATES,
    *("sum(DISTINCT k)", "avg(DISTINCT m)", "count(DISTINCT odd)", "median(DISTINCT k)"),
    *("first(k)", "last(k)", "any_value(k)", "string_agg(g)", "first(k) FILTER (WHERE b)"),
    *("first(k ORDER BY m DESC, id)", "last(m ORDER BY k NULLS FIRST, id DESC)"),
    "string_agg(k::VARCHAR, '; ' ORDER BY f, id)",
]
_BY = "PARTITION BY b ORDER BY k DESC NULLS FIRST"
_IN_ORDER = ("first_value(m)", "last_value(m)", "last_value(m IGNORE NULLS)", "any_value(m)")
# In a moving frame, DuckDB's own median has no fixed place for NaN.
_NOT_IN_WINDOWS = ("sum(big)::VARCHAR", "median(odd)")
_WINDOWS = [
    [f"{each}() OVER ({_BY})" for each in ("rank", "dense_rank", "percent_rank", "cume_dist")],
    [
        *("row_number() OVER ()", "rank() OVER ()", "lag(k) OVER ()", "count(*) OVER ()"),
        *(f"{e} OVER ({_BY}, id)" for e in ("row_number()", "ntile(4)", "lag(m, 2)", "first(g)")),
        *(f"lead(g, 1, 'none') OVER ({_BY}, id)", "row_number() OVER (ORDER BY odd, id)"),
    ],
    *(
        [f"{each} OVER ({window})" for each in AGGREGATES if each not in _NOT_IN_WINDOWS]
        for window in ("PARTITION BY g", _BY, f"{_BY}, id ROWS BETWEEN 2 PRECEDING AND 1 PRECEDING")
    ),
    [
        f"{each} OVER ({_BY}, id ROWS BETWEEN {frame})"
        for each in (*_IN_ORDER, "string_agg(g, '-')")
        for frame in ("1 FOLLOWING AND 3 FOLLOWING", "UNBOUNDED PRECEDING AND CURRENT ROW")
    ],
    [
        f"sum(m) OVER (ORDER BY {key} RANGE BETWEEN {frame})"
        for key, frame in (
            ("k", "1 PRECEDING AND 2 FOLLOWING"),
            ("k DESC", "2 PRECEDING AND 1 PRECEDING"),
            ("g", "CURRENT ROW AND UNBOUNDED FOLLOWING"),
            ("d", "INTERVAL 2 DAY PRECEDING AND CURRENT ROW"),
        )
    ],
]


def _listed(expressions):
    return ", ".join(f"{each} AS c{n}" for n, each in enumerate(expressions))


QUERIES = {
    "groups": f"SELECT g, id % 2 AS even, {_listed(GROUPED)} FROM t GROUP BY ALL",
    "groups of one": f"SELECT id, {_listed(AGGREGATES)} FROM t GROUP BY id HAVING id < 9",
    "no groups": f"SELECT {_listed(GROUPED)} FROM t",
    "no rows": f"SELECT {_listed(GROUPED)} FROM t WHERE id < 0",
    "only a count": "SELECT count(*) AS n FROM t",
    "grouped by NaN": "SELECT odd, count(*) AS n FROM t GROUP BY odd",
    **{f"windows {n}": f"SELECT id, {_listed(each)} FROM t" for n, each in enumerate(_WINDOWS)},
    "qualify": "SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY k, id) = 1",
    **{
        f"{kind} join": f"SELECT t.id, u.g FROM t {kind} JOIN u ON t.k = u.k AND t.g <> u.g"
        for kind in ("inner", "left", "right", "full")
    },
    **{f"{kind} join": f"SELECT id FROM t {kind} JOIN u USING (k)" for kind in ("semi", "anti")},
    "cross join": "SELECT id, u.k FROM t, u WHERE id < 3",
    "any join": "SELECT id, u.k FROM t FULL JOIN u ON t.k + u.k = 0 OR t.g = u.g",
    "joined on NaN": "SELECT a.id, b.id AS other FROM t a JOIN t b ON a.odd = b.odd",
    "with": "WITH n AS (SELECT k, row_number() OVER () AS n FROM t) "
    "SELECT a.k, b.k AS next FROM n a JOIN n b ON b.n = a.n + 1",
    "in": "SELECT id, k IN (SELECT k FROM u) AS a, k NOT IN (SELECT k FROM u WHERE k > 0) AS b, "
    "k IN (SELECT k FROM u WHERE k > 99) AS c, k IN (SELECT k FROM u WHERE u.g = t.g) AS d FROM t",
    "exists": "SELECT id, EXISTS (FROM u WHERE u.k > t.k) AS a, EXISTS (FROM u) AS b FROM t "
    "WHERE NOT EXISTS (FROM u WHERE u.k = t.k)",
    "scalar": "SELECT id, (SELECT max(k) FROM u) AS a, (SELECT g FROM u WHERE k = 9) AS b, "
    "(SELECT count(*) FROM u WHERE u.k = t.k) AS c FROM t",
    **{
        each: f"SELECT k, g FROM t {each} SELECT k, g FROM u"
        for each in ("UNION", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL")
    },
    "by name": "SELECT k, m FROM t UNION ALL BY NAME FROM u",
    "sets of zeros": "SELECT -f AS f FROM t WHERE f = 0 EXCEPT SELECT 0::DOUBLE",
    "stacked order": "SELECT k, row_number() OVER () AS n "
    "FROM (FROM u UNION ALL SELECT k, g FROM t)",
    "distinct": "SELECT DISTINCT g, b, odd FROM t",
    "distinct on": "SELECT DISTINCT ON (g) g, id FROM t ORDER BY g, k DESC, id",
    "limit": "SELECT id FROM t LIMIT 4 OFFSET 11",
    "top": "SELECT id FROM t ORDER BY odd DESC, g, -id LIMIT 17",
    "values": "SELECT * FROM (VALUES (1, 'a'), (2.5, NULL)) AS v(a, b) LIMIT 1",
    "no table": "SELECT 1 AS one",
    "odd names": 'SELECT id AS "a.b `c`", g AS "${x} é", k AS _metadata, f AS "1,;{}()=" FROM t',
}
