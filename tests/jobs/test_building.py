import threading

from flowstudio.jobs import producing
from tests.studio import ORDERS, SHOP, in_background, outcomes, sql_flow


def test_a_job_runs_what_its_plan_showed(shop):
    plan = shop.post("plan/", {"targets": ["totals"]})
    assert outcomes(plan) == {"big": "planned", "totals": "planned"}
    assert shop.get("jobs/")["total"] == 0
    started = shop.start("totals")
    assert (started["state"], outcomes(started)) == (
        "queued",
        {"big": "queued", "totals": "waiting"},
    )
    job = shop.finish(started)
    assert outcomes(job, "reason") == outcomes(plan, "reason")
    assert (job["state"], job["ended"], job["author"]) == ("done", 2, "ada")
    assert outcomes(job, "rows") == {"big": 2, "totals": 2}
    assert shop.rows("totals") == [["Oslo", "30"], ["Rome", "20"]]
    log = shop.get(f"jobs/{job['id']}/activities/0/log/")["lines"]
    assert log[-1]["text"] == "Wrote 2 rows to big"


def test_with_nothing_to_do_a_job_is_done_at_once(shop):
    first = shop.build()
    job = shop.start()
    assert (job["state"], job["activities"]) == ("done", [])
    assert [each["id"] for each in shop.get("jobs/")["jobs"]] == [job["id"], first["id"]]


def test_an_activity_whose_inputs_turn_out_unchanged_is_skipped(shop):
    shop.build()
    version = shop.state("totals")["version"]
    shop.configure(variables={"floor": 11})
    assert outcomes(shop.build()) == {"big": "done", "totals": "skipped"}
    assert (shop.state("totals")["version"], shop.outdated()) == (version, {})


def test_the_same_values_in_another_order_are_a_change(shop):
    shop.build()
    query = "from orders where amount > ${floor} order by id desc"
    shop.update("compute_big", settings={"query": query})
    assert outcomes(shop.build()) == {"big": "done", "totals": "done"}


def test_a_mismatched_schema_is_refused_unless_it_may_be_updated(shop):
    shop.update("compute_big", settings={"query": "select city, amount / 2 as amount from orders"})
    assert "it removes id; turns amount" in shop.start("totals", status=400)["message"]
    assert shop.get("jobs/")["total"] == 0
    shop.build("totals", update_schemas=True)
    assert shop.rows("totals") == [["Oslo", "17.5"], ["Rome", "10.0"]]
    assert shop.outdated() == {"copy": "never_built"}


def test_nothing_is_published_to_an_output_that_is_held_back(shop):
    file = SHOP.replace("outputs: [copy]", "outputs: [copy, kept, twin]")
    shop.apply(file.replace("  copy:", "  copy:\n  twin:\n  kept: {rebuild: protected}"))
    assert outcomes(shop.build("copy")) == {"copy, twin": "done"}
    assert shop.rows("twin") == shop.rows("orders")
    assert shop.state("kept")["state"] == "never_built"


def test_warnings_about_a_source_are_repeated_at_every_read(shop):
    shop.write("orders.csv", ORDERS.replace("\n", ",extra\n"))
    warnings = outcomes(shop.build(), "warnings")
    assert warnings["big"] == warnings["copy"]
    assert "extra" in warnings["big"][0]


def test_independent_activities_run_at_the_same_time(shop, monkeypatch):
    both, write = threading.Barrier(2, timeout=60), producing.write_parquet
    monkeypatch.setattr(producing, "write_parquet", lambda *given: (both.wait(), write(*given)))
    job = shop.start("big", "copy")
    with in_background(shop.broker.deliver), in_background(shop.broker.deliver):
        pass
    assert outcomes(shop.job(job)) == {"big": "done", "copy": "done"}
    assert (len(shop.rows("big")), len(shop.rows("copy")), shop.stray_files()) == (2, 3, set())


def test_a_job_keeps_only_a_few_messages_in_the_broker(studio, settings):
    settings.JOB_CONCURRENCY = 2
    studio.apply(sql_flow(**{f"t{n}": "select 1 as n" for n in range(5)}))
    job = studio.start()
    assert len(studio.broker.messages) == 2
    assert studio.finish(job)["state"] == "done"


def test_events_are_numbered_without_gaps_and_tell_every_state(shop, sent_events):
    shop.update("big", description="Hi")
    job = shop.build("totals")
    shop.post("items/big/clear/", status=204)
    numbered = [each for each in sent_events if each["type"] != "progress"]
    assert [each["sequence"] for each in numbered] == [*range(2, shop.project.sequence + 1)]
    assert [each["type"] for each in numbered] == ["flow", *["job"] * 4, "data"]
    told = [(a["position"], a["state"]) for each in numbered[2:-1] for a in each["activities"]]
    assert told == [(0, "running"), (0, "done"), (1, "running"), (1, "done")]
    assert (numbered[-2]["job"]["state"], numbered[-2]["sequence"]) == ("done", job["sequence"])
