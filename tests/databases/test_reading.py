"""Tables and queries are read with exact types, or not at all."""

import pytest

from flowstudio.storage.databases import reading
from tests.databases.sources import apply_source, keep_no_answers, partitions, types

HUGE = "1" + "0" * 40 + ".5"
# PostgreSQL's type, our type, and each value as written and as read.
POSTGRES = [
    ("bigint", "integer", {"-9223372036854775808": None, "9007199254740993": None}),
    ("numeric(10,2)", "decimal(10,2)", {"12.5": "12.50", "-99999999.99": None}),
    (
        "numeric",
        "decimal(38,3)",
        {"1.125": None, "123456789012345678901": "123456789012345678901.000"},
    ),
    ("numeric(5,-2)", "decimal(38,0)", {"12300": None}),
    ("numeric", "string", {HUGE: None, "1": None}),
    ("numeric(6,2)", "float", {"NaN": "nan", "0.1": None}),
    ("numeric", "string", {"Infinity": None, "0.12345678901234567890": None}),
    ("money", "decimal(19,2)", {"1234.5": "1234.50"}),
    ("real", "float", {"0.1": None, "-Infinity": "-inf"}),
    ("float8", "float", {"0.30000000000000004": None}),
    ("bool", "boolean", {"t": "true"}),
    ("date", "date", {"infinity": None, "0044-03-15 BC": "0044-03-15 (BC)", "12345-01-01": None}),
    ("timestamp", "timestamp", {"2024-02-29 01:02:03.000004": None, "-infinity": None}),
    (
        "timestamptz",
        "timestamptz",
        {
            "2024-07-01 10:00+00": "2024-07-01 12:00:00+02",
            "infinity": None,
        },
    ),
    ("time", "time", {"24:00:00": None, "01:02:03.5": None}),
    ("timetz", "string", {"01:02:03+05:30": None}),
    ("interval", "string", {"1 month 2 days 3 hours": "P1M2DT3H"}),
    ("uuid", "string", {"a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11": None}),
    ("json", "string", {'{"a":  1.10, "b": 12345678901234567890123}': None}),
    ("jsonb", "string", {"null": None}),
    ("bytea", "binary", {"\\x00ff": "\\x00\\xFF"}),
    ("mood", "string", {"glad": None}),
    ("mood[]", "list(string)", {"{glad,NULL}": "[glad, NULL]"}),
    ("int[]", "list(list(integer))", {"{{1,2},{3,4}}": "[[1, 2], [3, 4]]", "{}": "[]"}),
    ("int[]", "string", {"{{1}}": "[[1]]", "{1}": "[1]"}),
    ("numeric[]", "list(decimal(38,2))", {"{1.25,3}": "[1.25, 3.00]"}),
    ("date[]", "list(date)", {"{2024-01-01,infinity}": "[2024-01-01, infinity]"}),
    ("int4range", "string", {"[1,5)": None}),
    ("inet", "string", {"10.0.0.1": None}),
    ("text", "string", {"": None, "007": None}),
]


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    keep_no_answers(monkeypatch)


def problem(studio):
    return studio.get("items/orders/rows/", 422)["message"]


def test_postgresql_types_are_exact(studio, postgres):
    postgres.register()
    postgres.run("create type mood as enum ('glad')")
    postgres.run(f"create table t ({', '.join(f'c{n} {c[0]}' for n, c in enumerate(POSTGRES))})")
    columns = [[*values.items(), *[(None, None)] * 3][:3] for _, _, values in POSTGRES]
    rows = [*zip(*columns, strict=True)]
    for row in rows:
        postgres.run(f"insert into t values ({', '.join(['%s'] * len(row))})", *(v for v, _ in row))
    apply_source(studio, {"table": "t"}, timezone="Europe/Berlin")
    assert [*types(studio).values()] == [ours for _, ours, _ in POSTGRES]
    studio.build("copy")
    assert studio.rows("copy") == [[read or given for given, read in row] for row in rows]


def test_instants_from_before_time_zones_are_kept(studio, postgres):
    postgres.register()
    query = "select timestamptz '1800-01-01 12:00+00' a, timestamptz '0044-03-15 12:00+00 BC' b"
    apply_source(studio, {"query": query}, timezone="Europe/Berlin")
    studio.build("copy")
    studio.configure(timezone="UTC")
    assert studio.rows("copy") == [["1800-01-01 12:00:00+00", "0044-03-15 (BC) 12:00:00+00"]]


def test_sqlite_is_typed_by_all_its_values(studio, sqlite):
    sqlite.register()
    sqlite.run(
        "create table t (late integer, mixed, big, day date, at text, zoned, flag boolean, "
        "price decimal(6,2), code text, raw blob, never real)"
    )
    times = "'2024-01-31', '2024-01-31T00:00', '2024-01-31 10:00:00Z'"
    usual = f"1, 1, 1, {times}, 1, 3, '007', x'ff', null"
    numbers = "with recursive n(i) as (select 1 union all select i + 1 from n where i < 3000)"
    sqlite.run(f"{numbers} insert into t select {usual} from n")
    sqlite.run("insert into t (late, mixed, big, price) values ('n/a', 2.6, 9007199254740993, 0.1)")
    sqlite.run("insert into t (big) values (0.5)")
    apply_source(studio, {"table": "t"})
    assert [*types(studio).values()] == [
        *("string", "float", "string", "date", "timestamp", "timestamptz", "boolean"),
        *("decimal(6,2)", "string", "binary", "float"),
    ]
    first, late = studio.rows("orders", offset=2999, limit=2)
    assert first[3:9] == [
        *("2024-01-31", "2024-01-31 00:00:00", "2024-01-31 10:00:00+00", "true", "3.00", "007")
    ]
    assert late[:3] == ["n/a", "2.6", "9007199254740993"]


MISFITS = [
    ("2.6", "integer"),
    ("'007'", "integer"),
    ("9007199254740993", "float"),
    ("1.005", "decimal(5,2)"),
    ("1000", "decimal(5,2)"),
    ("'2023-02-29'", "date"),
    ("'2024-01-01 10:00'", "date"),
    ("'2024-01-01 10:00+02'", "timestamp"),
    ("'2024-01-01 10:00:00.1234567'", "timestamp"),
    ("2", "boolean"),
]


def test_no_value_is_bent_to_fit(studio, sqlite):
    sqlite.register()
    for value, kind in MISFITS:
        query = f"select null as v union all select {value}"
        apply_source(studio, {"query": query}, schema=[{"name": "v", "type": kind}], copies=())
        assert f'row 2: "{value.strip(chr(39))}" in the column "v" does not fit' in problem(studio)
    assert not studio.stray_files()


def test_columns_go_by_name_and_their_drift_is_mended(studio, database):
    database.register()
    table = 'a "b".c; %s :x ?'
    quoted = '"a ""b"".c; %s :x ?"'
    database.run(f'create table {quoted} ("50% :of" integer, "select" text)')
    database.run(f"insert into {quoted} values (1, 'x')")
    apply_source(studio, {"table": table})
    database.run(f'alter table {quoted} rename column "select" to choice')
    assert 'lacks the column "select"' in studio.build("copy", ending="failed")["message"]
    [finding] = studio.post("consistency-check/")["findings"]
    assert finding["remedy"]["missing"][0]["candidates"] == ["choice"]

    database.run(f"alter table {quoted} add column more integer")
    schema = [
        {"name": "select", "type": "string", "aliases": ["choice"]},
        {"name": "50% :OF", "type": "float"},
        {"name": "gone", "type": "date", "optional": True},
    ]
    apply_source(studio, {"table": table}, schema=schema, copies=())
    page = studio.get("items/orders/rows/")
    assert page["rows"] == [["x", "1.0", None]]
    assert 'ignored the extra column "more"' in page["warnings"][0]
    source = studio.nodes()["orders"]["source"]
    preview = studio.post("source-preview/", {"source": source, "item": "orders", "rows": 5})
    assert preview["rows"] == [["1", "x", None]]
    assert {each["name"] for each in preview["update"]["columns"]} == {*types(studio), "more"}


def test_the_check_finds_a_new_kind_of_value_and_propagation_mends_it(studio, sqlite):
    sqlite.register()
    sqlite.run("create table t (a integer)")
    sqlite.run("insert into t values (1)")
    apply_source(studio, {"table": "t"})
    assert studio.post("consistency-check/")["findings"] == []
    sqlite.run("insert into t values (2.5)")
    [finding] = studio.post("consistency-check/")["findings"]
    assert 'row 2: "2.5"' in finding["message"]
    number = studio.post("propagations/", {"node": "orders"}, 201)["id"]
    studio.post(f"propagations/{number}/accept/", {"build": True})
    studio.broker.drain()
    assert studio.rows("copy") == [["1.0"], ["2.5"]]


def test_a_query_runs_as_written_with_its_variables_bound(studio, database):
    database.register()
    sly = "x'; drop table t; --"
    query = """select '100% :a ? %(p1)s ;' as a, ${n} + 1 as a, '<${text}>' as "b;" -- ${n};
        /* ; */ ; -- done"""
    apply_source(studio, {"query": query}, variables={"n": 1, "text": sly, "other": 0})
    studio.build("copy")
    assert studio.rows("copy") == [["100% :a ? %(p1)s ;", "2", f"<{sly}>"]]
    studio.configure(variables={"n": 1, "text": sly, "other": 1})
    assert not studio.outdated()
    studio.configure(variables={"n": 2, "text": sly})
    assert studio.outdated() == {"copy": "variable_changed"}
    assert "does not define" in studio.configure(variables={"n": 2}, status=400)["message"]


def test_postgresql_has_its_own_quotes_and_operators(studio, postgres):
    postgres.register()
    query = """select $q$;'$q$, E'\\';', '{"k": 1}'::jsonb ? 'k', date '${day}' + 1 /* /* */ ; */"""
    apply_source(studio, {"query": query}, variables={"day": "2024-02-28"}, copies=())
    assert studio.rows("orders") == [[";'", "';", "true", "2024-02-29"]]


def test_a_preview_does_not_mind_a_probe_for_partitions_to_come(studio, sqlite):
    sqlite.register()
    sqlite.run("create table t (a integer)")
    sqlite.run("insert into t values (1)")
    apply_source(studio, {"table": "t"})
    source = studio.nodes()["orders"]["source"] | {"probe": "select ${partition.a}"}
    preview = studio.post("source-preview/", {"source": source, "item": "orders", "rows": 5})
    assert preview["rows"] == [["1"]]


def test_what_is_not_one_query_is_refused(studio, database):
    database.register()
    database.run("create table t (a integer)")
    database.run("insert into t values (1)")
    apply_source(studio, {"table": "t"}, variables={"x": "a"})

    def refusal(status, **source):
        draft = {"source": {"type": "sql", "connection": "warehouse", **source}}
        return studio.post("source-preview/", draft, status)["message"]

    assert "more than one statement" in refusal(400, query="select 1; delete from t")
    assert "either a table or a query" in refusal(400)
    assert "only SQL code can" in refusal(422, query='select "${x}" from t')
    assert "picked by their columns" in refusal(400, query="select ${partition.day}")
    assert "warehouse" in refusal(422, query="delete from t returning a")
    assert "nowhere" in refusal(422, table="nowhere")
    assert database.run("select a from t") == [(1,)]


def test_tables_are_listed_and_found_in_their_namespace(studio, postgres):
    postgres.register()
    postgres.run('create schema "Other one"')
    postgres.run('create view "Other one".v as select 1 as a')
    postgres.run("create table t (a integer)")
    assert studio.get("/connections/warehouse/tables/")["tables"] == [
        {"namespace": None, "name": "t", "view": False},
        {"namespace": "Other one", "name": "v", "view": True},
    ]
    apply_source(studio, {"table": "v", "namespace": "Other one"})
    assert studio.rows("orders") == [["1"]]
    assert postgres.password not in studio.client.get(studio.url("flow-file/")).content.decode()


def test_any_other_database_is_typed_by_its_drivers_values(studio, postgres, monkeypatch):
    monkeypatch.setattr(reading, "_OWN_WAYS", {})
    postgres.register()
    postgres.run("create table t (n numeric, at timestamptz, day date, city text, list int[])")
    postgres.run("insert into t values (1.25, '2024-01-31 23:30+00', '2024-01-31', 'a', '{1}')")
    postgres.run("insert into t values (3, '2024-01-31 22:30+00', null, 'A', null)")
    dimensions = [{"name": "at", "period": "month"}, {"name": "city"}]
    apply_source(studio, {"table": "t"}, dimensions=dimensions, timezone="Europe/Berlin")
    assert [*types(studio).values()] == ["decimal(38,2)", "timestamptz", "date", "string", "string"]
    assert partitions(studio) == {"2024-01|A": 1, "2024-02|a": 1}
    assert studio.rows("orders", partitions="2024-02|a") == [
        ["1.25", "2024-02-01 00:30:00+01", "2024-01-31", "a", "[1]"]
    ]
