"""What else happens while a job runs."""

import pytest

from flowstudio.jobs import inputs, producing, running
from flowstudio.jobs.models import Job
from tests.studio import ORDERS, outcomes


@pytest.mark.parametrize(("mode", "ending"), [("upstream", "skipped"), ("only", "done")])
def test_a_second_job_on_one_partition_waits(shop, meanwhile, mode, ending):
    first, second = shop.start("big"), shop.start("big", mode=mode)
    seen = []
    meanwhile(lambda: (shop.broker.deliver(), seen.extend(shop.job(second)["activities"])))
    assert outcomes(shop.finish(first)) == {"big": "done"}
    assert seen[0]["state"] == "queued"
    assert f"Waiting for job {first['id']}" in seen[0]["message"]
    assert outcomes(shop.job(second)) == {"big": ending}


def test_a_job_runs_the_flow_as_it_was_planned(shop):
    job = shop.start("totals")
    shop.configure(variables={"floor": 0})
    shop.update("totals", name="sums")
    assert outcomes(shop.finish(job)) == {"big": "done", "totals": "done"}
    assert shop.rows("sums") == [["Oslo", "30"], ["Rome", "20"]]
    assert shop.outdated()["big"] == "variable_changed"


def test_a_file_that_changes_during_an_activity_leaves_the_result_outdated(shop, meanwhile):
    meanwhile(lambda: shop.write("orders.csv", ORDERS + "4,Rome,100\n"))
    shop.build("copy")
    assert (len(shop.rows("copy")), shop.outdated()["copy"]) == (3, "source_changed")


def test_what_is_deleted_during_a_job_has_its_data_after_an_undo(shop):
    job = shop.start("totals")
    shop.remove("totals", "compute_totals")
    assert shop.finish(job)["state"] == "done"
    shop.post("undo/")
    assert shop.state("totals")["state"] == "up_to_date"


def test_an_input_that_is_cleared_during_a_job_fails_its_reader(shop):
    job = shop.start("totals")
    shop.broker.deliver()
    shop.post("items/big/clear/", status=204)
    assert shop.finish(job)["message"] == "totals: big is not built. Build it first."


@pytest.mark.parametrize("step", ["flow_of", "read_dataset", "compile_recipe", "write_parquet"])
def test_a_project_that_is_deleted_during_an_activity_leaves_nothing(
    shop, monkeypatch, caplog, step
):
    module = {"flow_of": running, "read_dataset": inputs}.get(step, producing)
    original, store = getattr(module, step), shop.project.store

    def delete_first(*arguments):
        shop.delete("")
        return original(*arguments)

    monkeypatch.setattr(module, step, delete_first)
    shop.start()
    shop.broker.drain()
    assert (store.root.exists(), Job.objects.count(), caplog.records) == (False, 0, [])
