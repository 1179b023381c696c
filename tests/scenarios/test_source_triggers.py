"""Triggers that watch sources."""

import threading
from datetime import timedelta

import pytest

from flowstudio.core.errors import Refused
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.triggers import looking, tasks
from tests.databases.conftest import Sqlite
from tests.partitions.flows import files, flow
from tests.scenarios.triggering import on, schedule, watch
from tests.studio import ORDERS, wait_until

ONCE = ["orders changed"]


def watching(runs, **sources):
    runs.define(flow(**sources), nightly=on(watch(*sources), steps=[]))


def grow(studio, rows=1):
    studio.write("orders.csv", ORDERS + "4,Bern,1\n" * rows)


def problem(studio):
    return studio.get("scenarios/")["scenarios"][0]["trigger_problem"]


def test_a_change_fires_once_when_the_source_holds_still(runs, studio, keeper):
    runs.define(nightly=on(watch("orders"), watch("orders", every_seconds=30)))
    assert keeper.look(3) == []
    for rows in (1, 2, 3):
        grow(studio, rows)
        assert keeper.look() == []
    assert keeper.look() == ONCE
    assert runs.finish(runs.of("nightly")[0])["trigger"] == "source"
    assert (len(studio.rows("copy")), keeper.look(3)) == (6, ONCE)


def test_a_change_before_any_server_looks_survives_edits(runs, studio, keeper):
    runs.define(nightly=on(watch("orders")))
    grow(studio)
    runs.define(nightly=on(schedule("0 0 1 1 *"), watch("orders", every_seconds=5), steps=[]))
    assert keeper.look(4) == ONCE


def test_a_change_while_it_is_off_does_not_fire(runs, studio, keeper):
    runs.define(nightly=on(watch("orders")))
    runs.define(nightly=on(watch("orders"), active=False))
    grow(studio)
    assert keeper.look(2) == []
    runs.define(nightly=on(watch("orders")))
    assert keeper.look(2) == []


def test_changes_during_a_run_give_one_more(runs, studio, keeper):
    runs.define(nightly=on(watch("orders")))
    grow(studio)
    keeper.look(2)
    ScenarioRun.objects.update(state="running")
    for rows in (2, 3):
        grow(studio, rows)
        assert keeper.look(2) == ONCE * 2


def test_a_source_that_cannot_be_read_is_told_and_does_not_fire(runs, studio, keeper):
    runs.define(nightly=on(watch("orders")))
    away = (studio.folder / "orders.csv").rename(studio.folder / "away")
    assert keeper.look(3) == []
    assert problem(studio).startswith("orders cannot be read. There is no file at")
    away.rename(studio.folder / "orders.csv")
    assert (keeper.look(3), problem(studio)) == ([], None)


def test_markers_uploads_and_first_files_count_as_in_a_build(runs, studio, keeper):
    studio.write("done", "1")
    marked = files("orders.csv", marker=str(studio.folder / "done"))
    uploaded = {"source": {"type": "upload"}, "schema": [{"name": "n", "type": "string"}]}
    watching(runs, orders=marked, sent=uploaded)
    grow(studio)
    assert keeper.look(2) == []
    studio.write("done", "22")
    upload = studio.upload("a.csv", "n\nx\n")
    studio.update(
        "sent", source={"type": "upload", "files": [{"id": upload["id"], "name": "a.csv"}]}
    )
    assert keeper.look(3) == ["orders, sent changed"]


def test_a_database_is_watched_by_its_probe_and_a_built_dataset_not_at_all(runs, studio, keeper):
    with pytest.raises(Refused, match="cannot watch big, which is not a source"):
        runs.define(nightly=on(watch("orders", "big")))
    database = Sqlite(studio.folder / "crm.db")
    database.run("create table orders (n integer)")
    database.register("crm")
    source = {"type": "sql", "connection": "crm", "table": "orders"}
    watching(runs, orders={"source": source | {"probe": "select count(*) from orders"}})
    refusal = studio.update("orders", source=source, status=400)
    assert (refusal["field"], "probe" in refusal["message"]) == ("triggers.0.sources.0", True)
    assert keeper.look(2) == []
    database.run("insert into orders values (1)")
    assert keeper.look(3) == ONCE


def test_one_worker_looks_at_a_time_and_a_dead_one_is_replaced(runs, studio, keeper):
    runs.define(nightly=on(watch("orders")))
    grow(studio)
    keeper.look()
    for _ in range(2):  # The first message is taken for lost.
        keeper.now += timedelta(minutes=2)
        tasks.dispatch_looks(keeper.now)
    stalled, second = (looking.claim(*keeper.looks.pop(0), keeper.now) for _ in range(2))
    assert (second, keeper.look(5), keeper.look()) == (None, [], ONCE)
    keeper.end_runs()
    grow(studio, 2)
    keeper.look()
    looking.record(stalled, looking.look(stalled), keeper.now)
    assert keeper.look(0) == ONCE
    assert keeper.at("01:00").look() == ONCE * 2


def test_a_slow_look_holds_neither_the_keeper_nor_a_worker(runs, studio, keeper, monkeypatch):
    runs.define(nightly=on(watch("orders"), schedule("0 * * * *")))
    grow(studio)
    keeper.look()
    answers, look = threading.Event(), looking.look
    monkeypatch.setattr(looking, "look", lambda each: answers.wait(60) and look(each))
    monkeypatch.setattr(tasks, "PATIENCE_SECONDS", 0)
    tasks.dispatch_looks(keeper.at("09:00").now)
    tasks.look_at_sources(*keeper.looks.pop())
    assert keeper.fire() == ["03 09:00"]
    answers.set()
    wait_until(lambda: not any(each.name == "look" for each in threading.enumerate()))
    assert keeper.look(0)[1:] == ONCE
