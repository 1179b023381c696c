"""Data checks on what comes from another database, and on what goes to one."""

from tests.databases.sources import apply_source
from tests.databases.test_writing import set_up


def test_a_table_is_checked_once_for_all_its_readers(studio, sqlite):
    sqlite.register()
    sqlite.run("create table t (id integer, city text)")
    sqlite.run("insert into t values (1, 'a'), (2, 'b')")
    apply_source(studio, {"table": "t"}, dimensions=[{"name": "city"}], copies=("a", "b"))
    studio.update("orders", checks=[{"type": "unique", "columns": ["id"]}])
    studio.build(partitions="*")
    assert studio.state("orders")["data_checks"]["state"] == "passed"
    assert studio.get("items/orders/data-checks/runs/")["total"] == 2


def test_refused_rows_do_not_reach_the_table(studio, sqlite):
    sqlite.register(allow_writes=True)
    set_up(studio, "select 1 as a")
    studio.build("out")
    set_up(studio, "select 2 as a")
    studio.update("out", checks=[{"type": "range", "column": "a", "max": 1}])
    assert "a must be at most 1" in studio.build("out", ending="failed")["message"]
    assert sqlite.run("select a from sales") == [(1,)]
