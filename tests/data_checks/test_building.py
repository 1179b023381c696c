"""Data checks in jobs."""

import json

from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from tests.studio import ORDERS, outcomes, sql_flow

UNIQUE = {"type": "unique", "columns": ["id"]}
TWICE = f"{ORDERS}3,Bern,40\n"


def runs(studio, dataset, **query):
    return studio.get(f"items/{dataset}/data-checks/runs/", **query)["runs"]


def standing(studio, dataset):
    return studio.state(dataset)["data_checks"]["state"]


def present_in(studio, dataset, column="id"):
    return {"type": "present_in", "columns": [column], "dataset": studio.id(dataset)}


def test_a_failed_check_keeps_the_old_version_and_blocks_dependants(shop):
    shop.update("big", checks=[UNIQUE])
    shop.build()
    before = shop.rows("big")
    shop.write("orders.csv", TWICE)
    job = shop.build(ending="failed")
    assert outcomes(job) == {"big": "failed", "totals": "blocked", "copy": "done"}
    assert shop.rows("big") == before
    assert not shop.stray_files()
    [failed] = (each for each in job["activities"] if each["state"] == "failed")
    assert failed["message"].startswith("id must be unique, but 2 of 3 rows are duplicates.")
    [link] = failed["data_checks"]
    [offenders] = shop.get(f"items/big/data-checks/runs/{link['run']}/")["offenders"]
    assert sorted(offenders["rows"]) == [["3", "Bern", "40"], ["3", "Oslo", "30"]]
    history = [(each["rows"], each["errors"], each["published"]) for each in runs(shop, "big")]
    assert history == [(3, 1, False), (2, 0, True)]
    assert (shop.state("big")["state"], standing(shop, "big")) == ("failed", "passed")
    assert shop.get("items/big/data-checks/")["refused"]["id"] == link["run"]

    shop.update("big", checks=[UNIQUE | {"level": "warning"}])
    assert shop.state("big")["state"] == "outdated"
    job = shop.finish(shop.post(f"jobs/{job['id']}/retry/", status=201))
    assert "id must be unique" in outcomes(job, "warnings")["big"][0]
    assert (len(shop.rows("big")), standing(shop, "big")) == (3, "warning")


def test_editing_checks_outdates_nothing_and_leaves_the_data_unchecked(shop):
    shop.build()
    shop.update("big", checks=[{"type": "row_count", "min": "${floor}"}])
    assert (shop.outdated(), standing(shop, "big")) == ({}, "unchecked")
    report = shop.post("data-checks/")
    assert report["results"][0]["message"] == "The row count must be at least 10, but it is 2."
    assert standing(shop, "big") == "error"
    shop.build("big", mode="only", ending="failed")
    shop.update("big", checks=[{"type": "row_count", "min": 10, "enabled": False}])
    assert (shop.state("big")["state"], shop.state("big")["data_checks"]) == ("up_to_date", None)


def test_a_source_is_checked_once_for_each_content_and_fails_its_readers(shop):
    shop.update("orders", checks=[UNIQUE])
    shop.build()
    assert (len(runs(shop, "orders")), standing(shop, "orders")) == (1, "passed")
    shop.write("orders.csv", TWICE)
    assert standing(shop, "orders") == "unchecked"
    job = shop.build(ending="failed")
    assert outcomes(job) == {"big": "failed", "copy": "failed", "totals": "blocked"}
    assert (len(runs(shop, "orders")), standing(shop, "orders")) == (2, "error")
    shop.write("orders.csv", ORDERS)
    shop.build()
    assert shop.state("big")["state"] == "up_to_date"


def test_a_lookup_waits_for_the_dataset_that_the_same_job_builds(studio):
    studio.apply(sql_flow(a="select 1 as id", y="select 1 as id", z=("select * from y", "y")))
    studio.update("a", checks=[present_in(studio, "z")])
    assert "z is not built" in studio.build("a", ending="failed")["message"]
    assert studio.state("a")["state"] == "failed"
    job = studio.start()
    assert outcomes(job) == {"y": "queued", "z": "waiting", "a": "waiting"}
    assert studio.finish(job)["state"] == "done"


def test_a_failed_lookup_lapses_when_the_other_dataset_is_mended(shop):
    shop.write("known.csv", "id\n2\n")
    source = {"type": "files", "path": str(shop.folder / "known.csv")}
    shop.change(
        {"op": "add", "node": {"kind": "dataset", "id": "k", "name": "known", "source": source}}
    )
    shop.update("big", checks=[present_in(shop, "known"), present_in(shop, "big")])
    shop.build("big", ending="failed")
    assert shop.state("big")["state"] == "failed"
    shop.write("known.csv", "id\n2\n3\n")
    assert shop.state("big")["state"] == "never_built"
    shop.build("big")


def test_a_result_lapses_when_the_dataset_that_it_looked_in_changes(studio):
    studio.write("ids.csv", "id\n1\n2\n")
    flow = {
        "datasets": {"ids": {"source": {"type": "files", "path": "ids.csv"}}},
        "recipes": {"copying": {"type": "sync", "inputs": ["ids"], "outputs": ["copy"]}},
    }
    for name in ("a", "b"):
        query = {"type": "sql", "settings": {"query": "select 1 as id"}}
        flow["recipes"][f"making_{name}"] = query | {"inputs": [], "outputs": [name]}
    flow["datasets"] |= {"copy": {}, "a": {}, "b": {}}
    studio.apply(json.dumps({"format": 1, "key": "shop", **flow}))
    studio.update("a", checks=[present_in(studio, "ids")])
    studio.update("b", checks=[present_in(studio, "copy")])

    def standings():
        pages = [studio.get(f"items/{name}/data-checks/")["standing"]["state"] for name in "ab"]
        assert pages == [standing(studio, name) for name in "ab"]
        return pages

    studio.build()
    assert standings() == ["passed", "passed"]
    studio.write("ids.csv", "id\n2\n")
    assert standings() == ["unchecked", "passed"]
    studio.build("copy")
    assert standings() == ["unchecked", "unchecked"]
    assert studio.state("b")["state"] == "up_to_date"
    studio.post("data-checks/", {})
    assert standings() == ["error", "error"]


def test_a_lookup_that_could_never_be_ordered_is_refused(shop):
    for own, other in (("big", "totals"), ("orders", "copy"), ("orders", "totals")):
        error = shop.update(own, checks=[present_in(shop, other, "city")], status=400)
        assert (error["field"], error["node"]) == ("checks.0.dataset", shop.id(own))
    shop.update("big", checks=[present_in(shop, "copy")])
    error = shop.update("copy", checks=[present_in(shop, "big")], status=400)
    assert "cannot look values up" in error["message"]
    assert "checks.0.dataset" in shop.remove("copy", "compute_copy", status=400)["message"]


def test_the_flow_file_names_the_other_dataset(shop):
    shop.update("big", checks=[present_in(shop, "copy")])
    shop.update("copy", name="twin")
    text = dump("shop", load(shop.project).flow)
    assert "dataset: twin" in text
    assert shop.apply(text) is None


def test_a_check_that_does_not_fit_is_found_before_anything_runs(shop):
    shop.update("big", checks=[{"type": "not_null", "columns": ["town"], "level": "warning"}])
    assert 'no column "town"' in shop.start(status=400)["message"]
    [finding] = shop.post("consistency-check/")["findings"]
    assert (finding["node"], finding["field"]) == ("big", "checks.0.columns.0")
    assert standing(shop, "big") == "misfit"


def test_each_partition_is_checked_on_its_own(studio):
    studio.write("orders.csv", ORDERS)
    by_city = {"partitioning": {"dimensions": [{"name": "city"}]}}
    own = {"type": "formula", "formula": "city = '${partition.city}'"}
    datasets = {
        "orders": {"source": {"type": "files", "path": "orders.csv"}},
        "split": by_city | {"checks": [UNIQUE, own]},
        "again": by_city | {"checks": [{"type": "row_count", "min": 2}]},
    }
    split = {"type": "sync", "inputs": ["orders"], "outputs": ["split"]}
    recipes = {
        "splitting": split | {"settings": {"redispatch": True}},
        "copying": {"type": "sync", "inputs": ["split"], "outputs": ["again"]},
    }
    studio.apply(json.dumps({"format": 1, "key": "shop", "datasets": datasets, "recipes": recipes}))
    job = studio.build("again", partitions="*", ending="failed")
    states = {each["partition"]: each["state"] for each in job["activities"]}
    assert states == {None: "done", "Oslo": "done", "Rome": "failed"}
    studio.write("orders.csv", f"{TWICE}2,Rome,1\n")
    assert "failed on split Rome" in studio.build("split", ending="failed")["message"]
    assert (len(studio.rows("split")), studio.stray_files()) == (3, set())
    assert [each["errors"] for each in runs(studio, "split", partition="Rome")] == [1, 0]
    report = studio.post("data-checks/", {"datasets": ["again"], "partitions": "Oslo,Rome"})
    assert [(r["partition"], r["passed"]) for r in report["results"]] == [
        ("Oslo", True),
        ("Rome", False),
    ]


def test_a_trial_stores_nothing(shop):
    def tried(dataset, /, **check):
        return shop.post(f"items/{dataset}/data-check-preview/", {"check": check})

    assert tried("orders", type="unique", columns=["city"])["offenders"]["total"] == 2
    assert tried("orders", type="range", column="id", min="x")["problem"]["field"] == "min"
    assert tried("orders", **present_in(shop, "big"))["problem"]["field"] == "dataset"
    assert tried("big", **UNIQUE)["untried"] == "big has no data yet."
    assert not runs(shop, "orders")


def test_only_the_partitions_of_a_source_that_a_build_reads_are_checked(studio):
    studio.write("orders.csv", f"{ORDERS}2,Rome,1\n")
    by_city = {"partitioning": {"dimensions": [{"name": "city"}]}}
    source = {"source": {"type": "files", "path": "orders.csv"}, "checks": [UNIQUE]}
    recipes = {"copying": {"type": "sync", "inputs": ["orders"], "outputs": ["copy"]}}
    datasets = {"orders": by_city | source, "copy": by_city}
    studio.apply(json.dumps({"format": 1, "key": "shop", "datasets": datasets, "recipes": recipes}))
    studio.build("copy", partitions="Oslo")
    assert studio.state("orders")["data_checks"]["unchecked"] == 1
    assert "orders Rome" in studio.build("copy", partitions="*", ending="failed")["message"]
    [summary] = studio.get("items/orders/data-checks/")["checks"]
    assert (summary["passed"], summary["failed"], summary["failure"]["partition"]) == (1, 1, "Rome")
