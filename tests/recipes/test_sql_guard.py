import duckdb
import pytest

from flowstudio.core.errors import Refused
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.recipes.sql import SqlSettings

NO_INPUT, NOT_ALLOWED, ONE_QUERY = "is not an input", "is not allowed", "is one query"
NO_CODE = "stands where only SQL code can"


def check(query):
    settings = SqlSettings(query=query)
    return settings.check(("orders", "Ärger"), {"x": "secret"})


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("from other", NO_INPUT),
        ("from 'data.csv'", NO_INPUT),
        ('from "data.parquet"', NO_INPUT),
        ("from ${x}", NO_INPUT),
        ("from temp.orders", NO_INPUT),
        ("from information_schema.tables", NO_INPUT),
        ("from duckdb_views", NO_INPUT),
        ("from ärger", NO_INPUT),
        ("from orders join other using (id)", NO_INPUT),
        ("from orders union all from other", NO_INPUT),
        ("from orders order by (select 1 from other)", NO_INPUT),
        ("from orders limit (select count(*) from other)", NO_INPUT),
        ("from range((select count(*) from other))", NO_INPUT),
        ("select * replace ((from other) as id) from orders", NO_INPUT),
        ("select sum(id) over (order by (from other)) from orders", NO_INPUT),
        ("values ((from other))", NO_INPUT),
        ("unpivot other on a", NO_INPUT),
        ("pivot orders on id in (from other)", ONE_QUERY),
        ('with "a.csv" as (from "a.csv") from "a.csv"', NO_INPUT),
        ('with a as (from "b.csv"), "b.csv" as (select 1) from a', NO_INPUT),
        ('from (with "a.csv" as (select 1) from "a.csv"), "a.csv"', NO_INPUT),
        ('(with "a.csv" as (select 1) select 1) union all from "a.csv"', NO_INPUT),
        ('with recursive "a.csv" as (from "a.csv" union all select 1) from "a.csv"', NO_INPUT),
        ('with recursive "a.csv" as (select 1 except from "a.csv") from "a.csv"', NO_INPUT),
        ("from read_csv('data.csv')", NOT_ALLOWED),
        ("from READ_PARQUET('*/*.parquet')", NOT_ALLOWED),
        ("from orders, lateral (from glob('*'))", NOT_ALLOWED),
        ("from query('from other')", NOT_ALLOWED),
        ("from query_table('other')", NOT_ALLOWED),
        ("from duckdb_settings()", NOT_ALLOWED),
        ("select current_setting('allowed_directories')", NOT_ALLOWED),
        ("select ('threads').current_setting()", NOT_ALLOWED),
        ("select json_serialize_plan('from other')", NOT_ALLOWED),
        ("", ONE_QUERY),
        ("-- nothing", ONE_QUERY),
        ("select 1; select 2", ONE_QUERY),
        ("select 1; drop view orders", ONE_QUERY),
        ("copy orders to 'out.csv'", ONE_QUERY),
        ("create table t as from orders", ONE_QUERY),
        ("delete from orders returning *", ONE_QUERY),
        ("with gone as (delete from orders returning *) from gone", ONE_QUERY),
        ("with new as (insert into orders values (1) returning *) from new", ONE_QUERY),
        ("with new as (update orders set id = 1 returning *) from new", ONE_QUERY),
        ("with out as (copy orders to 'out.csv') from out", ONE_QUERY),
        ("set threads = 1", ONE_QUERY),
        ("attach 'other.db'", ONE_QUERY),
        ("show tables", ONE_QUERY),
        ("from (describe 'data.csv')", ONE_QUERY),
        ("pivot orders on city using sum(amount)", "must list its values"),
        ("select $1", "has a parameter"),
        ("select 'unclosed ${x}", "does not parse"),
        ('select 1 as "${x}"', NO_CODE),
        ("select a${x} from orders", NO_CODE),
        ("select e'${x}'", NO_CODE),
        ("select $$ ${x} $$", NO_CODE),
        pytest.param("select 1" + " + 1" * 5000, "does not parse", id="deep"),
    ],
)
def test_what_is_refused(query, words):
    with pytest.raises(Refused) as refusal:
        check(query)
    assert words in refusal.value.message
    assert refusal.value.field == "settings.query"


@pytest.mark.parametrize(
    "query",
    [
        "from ORDERS, ÄRGER;",
        "select 'from other; read_csv()' -- from other",
        "with a as (from orders), b as (from a) from a, b, (from b)",
        "with a as (select 1) from a union all from a",
        "with recursive r(n) as (select 1 union all select n + 1 from r where n < 3) from r",
        "from range(3), generate_series(1, 2), unnest([1]), (values (1))",
        "select {'type': 'BASE_TABLE'} as other, id as current_setting from orders",
    ],
)
def test_what_is_allowed(query):
    assert check(query) is None


@pytest.mark.parametrize(
    "query", ["select '日本語日本語'\nfrom other\n\n", "select '日本語日本語'\nfrom from\n\n"]
)
def test_a_refusal_names_its_line(query):
    with pytest.raises(Refused, match=r"^Line 2: ") as refusal:
        check(query)
    assert refusal.value.line == 2


def test_behind_the_guard_a_connection_is_confined_to_its_folder(tmp_path):
    outside = tmp_path / "versions-of-another.csv"
    outside.write_text("a\n1\n")
    with open_cursor(Sandbox(tmp_path / "versions", tmp_path / "spill", "128MiB")) as cursor:
        with pytest.raises(duckdb.PermissionException):
            cursor.execute("FROM read_csv(?)", [str(outside)])
        with pytest.raises(duckdb.Error, match="locked"):
            cursor.execute("SET enable_external_access = true")
