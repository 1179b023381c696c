from flowstudio.jobs import producing
from flowstudio.storage.store import Store
from tests.studio import ORDERS, outcomes, sql_flow

FAILING = {"query": "from orders where if(id = 3, error('Bad row' || chr(0)), true)"}


def test_a_failure_blocks_only_its_dependants_and_keeps_the_old_version(shop):
    shop.build("big")
    old = shop.rows("big")
    shop.update("compute_big", settings=FAILING)
    job = shop.build(ending="failed")
    assert outcomes(job) == {"big": "failed", "totals": "blocked", "copy": "done"}
    assert job["message"].startswith("big: Bad row")
    assert outcomes(job, "message")["totals"] == "Needs big, which failed"
    assert (shop.rows("big"), shop.stray_files()) == (old, set())
    state = shop.state("big")
    assert (state["state"], state["failed_job"], state["rows"]) == ("failed", job["id"], 2)
    shop.post("undo/")
    assert shop.state("big")["state"] == "up_to_date"


def test_a_blocked_activity_stays_blocked_when_its_other_input_is_done(studio):
    both = ("from a, b", "a", "b")
    bad = "select error('No')::int as x"
    studio.apply(sql_flow(a=bad, b="select 1 as y", c=both, d=("from c", "c")))
    job = studio.build(ending="failed")
    assert outcomes(job) == {"a": "failed", "b": "done", "c": "blocked", "d": "blocked"}
    assert job["ended"] == job["total"] == 4


def test_a_value_that_does_not_fit_names_file_line_and_column(shop):
    shop.write("orders.csv", ORDERS + "4,Rome,2.6\n")
    message = shop.build("copy", ending="failed")["message"]
    assert all(word in message for word in ("orders.csv", "line 5", "amount"))
    assert shop.stray_files() == set()


def test_a_file_that_vanishes_after_planning_fails_the_activity(shop):
    job = shop.start("copy")
    (shop.folder / "orders.csv").unlink()
    assert "There is no file at" in shop.finish(job)["message"]


def test_of_several_outputs_none_is_published_if_one_fails(shop, monkeypatch):
    twin = {"op": "add", "node": {"kind": "dataset", "id": "twin", "name": "twin"}}
    outputs = {"outputs": [shop.id("copy"), "twin"]}
    shop.change(twin, {"op": "update", "id": shop.id("compute_copy"), "fields": outputs})

    def flush(store, file):
        if file.startswith("twin"):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(Store, "flush", flush)
    assert "disk has no room" in shop.build("copy", ending="failed")["message"]
    assert (shop.state("copy")["version"], shop.stray_files()) == (None, set())


def test_a_bug_fails_the_activity_and_is_logged(shop, monkeypatch, caplog):
    monkeypatch.setattr(producing, "write_parquet", lambda *_: 1 / 0)
    assert "has a bug here (ZeroDivisionError" in shop.build("big", ending="failed")["message"]
    assert caplog.records[-1].exc_info[0] is ZeroDivisionError


def test_a_retry_runs_only_what_did_not_succeed(shop):
    shop.update("compute_big", settings=FAILING)
    first = shop.build("totals", "copy", mode="upstream-all", ending="failed")
    second = shop.finish(shop.post(f"jobs/{first['id']}/retry/", status=201))
    assert outcomes(second) == {"big": "failed", "totals": "blocked"}
    shop.post("undo/")
    shop.update("totals", name="sums")
    third = shop.finish(shop.post(f"jobs/{second['id']}/retry/", status=201))
    assert (outcomes(third), third["retry_of"]) == ({"big": "done", "sums": "done"}, second["id"])
    assert shop.state("big")["state"] == "up_to_date"


def test_only_a_job_that_ended_badly_can_be_retried(shop):
    job = shop.start()
    assert "is queued" in shop.post(f"jobs/{job['id']}/retry/", status=400)["message"]
    shop.finish(job)
    assert "is done" in shop.post(f"jobs/{job['id']}/retry/", status=400)["message"]
