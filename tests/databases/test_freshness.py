"""When a source in a database counts as changed, and when it is read anew."""

import gc
import threading

import pytest
from django.core.management import call_command

from flowstudio.administration.models import Connection
from flowstudio.projects.origins import answers
from flowstudio.projects.origins.inquiry import Inquiry
from tests.databases.conftest import Sqlite
from tests.databases.sources import apply_source, keep_no_answers
from tests.keeping.helpers import clean
from tests.studio import in_background, outcomes, wait_until

PROBED = {"table": "t", "probe": "select max(id) from t;"}


@pytest.fixture
def warehouse(sqlite, monkeypatch):
    keep_no_answers(monkeypatch)
    sqlite.register()
    sqlite.run("create table t (id integer, amount integer)")
    sqlite.run("insert into t values (1, 10)")
    return sqlite


def test_without_a_probe_nothing_is_outdated_but_each_run_reads_anew(studio, warehouse):
    apply_source(studio, {"table": "t"}, copies=("copy", "other"))
    studio.build("copy")
    warehouse.run("update t set amount = 20")
    assert studio.outdated() == {"other": "never_built"}
    assert studio.build("copy")["activities"] == []
    studio.build("other")
    assert studio.rows("other") == [["1", "20"]]

    job = studio.start(mode="upstream-all")
    studio.broker.deliver()
    warehouse.run("update t set amount = 30")
    studio.finish(job)
    assert studio.rows("copy") == studio.rows("other") == [["1", "20"]]
    assert not studio.stray_files()


def test_only_the_probes_result_outdates_and_a_forced_run_ignores_it(studio, warehouse):
    apply_source(studio, PROBED)
    studio.build("copy")
    warehouse.run("update t set amount = 20")
    apply_source(studio, PROBED | {"probe": "select max(id) as last from t"})
    assert not studio.outdated()
    studio.build("copy", mode="only")
    assert studio.rows("copy") == [["1", "20"]]
    warehouse.run("insert into t values (2, 5)")
    assert outcomes(studio.build("copy"), "reason") == {"copy": "source_changed"}
    assert len(studio.rows("copy")) == 2
    assert not studio.outdated()


def test_a_change_between_probe_and_read_is_not_lost(studio, warehouse, monkeypatch):
    apply_source(studio, PROBED)
    job, probed = studio.start("copy"), Inquiry.probed

    def then_change(*arguments):
        result = probed(*arguments)
        warehouse.run("insert into t values (2, 5)")
        return result

    with monkeypatch.context() as patch:
        patch.setattr(Inquiry, "probed", then_change)
        studio.broker.drain()
    assert studio.job(job)["state"] == "done"
    assert studio.outdated() == {"copy": "source_changed"}


def test_another_address_is_a_change_and_a_lost_one_is_named(studio, warehouse, tmp_path):
    apply_source(studio, {"table": "t"})
    studio.build("copy")
    moved = warehouse.path.rename(tmp_path / "moved.db")
    assert studio.state("orders")["state"] == "broken"
    assert "There is no file" in studio.state("orders")["explanation"]
    assert not studio.outdated()
    Connection.objects.all().delete()
    assert "no connection" in studio.state("orders")["explanation"]
    Sqlite(moved).register()
    assert studio.outdated() == {"copy": "source_changed"}


def test_a_failing_probe_is_blamed(studio, warehouse):
    apply_source(studio, {"table": "t", "probe": "select nothing from t"})
    assert "The probe failed" in studio.start("copy", status=400)["message"]
    source = studio.nodes()["orders"]["source"]
    assert studio.post("probe-preview/", {"source": source}, 422)["field"] == "source.probe"
    assert studio.post("probe-preview/", {"source": source | PROBED})["rows"] == [["1"]]


def test_explore_and_export_tell_their_copys_age_and_refresh_it(studio, warehouse, capsys):
    apply_source(studio, {"table": "t"})
    first = studio.get("items/orders/rows/")
    warehouse.run("update t set amount = 20")
    assert studio.get("items/orders/rows/") == first
    studio.post("items/orders/refresh/", status=204)
    second = studio.get("items/orders/rows/")
    assert second["rows"] == [["1", "20"]]
    assert second["read_at"] > first["read_at"]
    assert "Last-Modified" in studio.client.get(studio.url("items/orders/export/"))

    warehouse.run("update t set amount = 30")
    file = studio.folder / "out.csv"
    call_command("export", "shop", "orders", "--output", str(file))
    assert "--refresh" in capsys.readouterr().err
    call_command("export", "shop", "orders", "--output", str(file), "--refresh")
    assert "1,30" in file.read_text()


def test_copies_do_not_pile_up(studio, warehouse):
    apply_source(studio, {"table": "t"}, copies=())
    for amount in (1, 2, 2, 3):
        warehouse.run("update t set amount = ?", amount)
        studio.post("items/orders/refresh/", status=204)
        assert studio.rows("orders") == [["1", str(amount)]]
    assert len([*studio.project.store.versions.rglob("*.parquet")]) == 3
    gc.collect()  # A download that an earlier test left unread still has its hold.
    clean()
    assert len([*studio.project.store.versions.rglob("*.parquet")]) == 1
    warehouse.run("update t set amount = 4")
    assert studio.rows("orders") == [["1", "3"]]
    assert not studio.stray_files()


def test_the_canvas_neither_waits_for_a_slow_database_nor_asks_twice(
    studio, warehouse, monkeypatch, sent_events
):
    apply_source(studio, PROBED)
    monkeypatch.setattr(answers, "KEPT_SECONDS", 600)
    monkeypatch.setattr(answers, "HURRIED_SECONDS", 0)
    asked, free, partitions = [], threading.Event(), Inquiry.partitions

    def slowly(*arguments):
        asked.append(free.wait())
        return partitions(*arguments)

    monkeypatch.setattr(Inquiry, "partitions", slowly)
    for _ in range(2):
        assert studio.state("orders")["explanation"] == "warehouse has not answered yet."
    sent_events.clear()
    free.set()
    wait_until(lambda: sent_events)
    assert studio.state("orders")["state"] == "source"
    assert len(asked) == 1


def test_an_abort_stops_the_databases_work(studio, postgres):
    postgres.register()
    schema = [{"name": "a", "type": "string"}]
    apply_source(studio, {"query": "select pg_sleep(600)::text as a"}, schema=schema)
    job = studio.start("copy")
    sleeping = "select 1 from pg_stat_activity where wait_event = 'PgSleep' and usename = user"
    with in_background(studio.broker.drain):
        wait_until(lambda: postgres.run(sleeping))
        studio.post(f"jobs/{job['id']}/abort/")
    assert studio.job(job)["state"] == "aborted"
    assert not postgres.run(sleeping)
    assert not studio.stray_files()
