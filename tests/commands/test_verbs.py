import json

import pytest

from flowstudio.jobs import producing, runners, tasks
from flowstudio.jobs.models import Activity
from flowstudio.projects.editing import delete_project
from tests.partitions.flows import D1, D2, D3, by, files, flow, sql
from tests.studio import ORDERS, SHOP, in_background, outcomes, wait_until


def test_a_dry_run_tells_what_the_build_then_does(run, shop):
    plan = json.loads(run("build shop totals --dry-run --json").out)
    assert (plan["id"], outcomes(plan)) == (None, {"big": "planned", "totals": "planned"})
    assert shop.get("jobs/")["total"] == 0
    status, out, err = run("build shop --json totals")
    job = json.loads(out)
    assert (status, err, job["state"], job["author"]) == (0, "", "done", None)
    assert outcomes(job, "inputs") == {"big": {"orders": None}, "totals": {"big": None}}
    assert run("build shop totals") == (0, "Nothing to build.\n", "")


def test_a_check_tells_errors_by_its_status(run, shop):
    assert run("checkflow shop") == (0, "Checked 1 dataset and 3 recipes. No errors.\n", "")
    shop.write("orders.csv", "id,city\n1,Oslo\n")
    status, out, _ = run("checkflow shop orders --slow --recheck")
    assert (status, out.splitlines()[0]) == (
        1,
        'orders  definition_data  orders.csv lacks the column "amount".',
    )
    status, out, _ = run("checkflow shop --json")
    assert (status, json.loads(out)["findings"][0]["node"]) == (1, "orders")
    assert run("checkflow shop --no-data").status == 0
    assert run("checkflow shop --zone nowhere --json")[:2] == (2, "")


def test_a_failed_job_has_status_1_and_still_its_json(run, shop):
    shop.write("orders.csv", ORDERS + "4,Rome,\x1b[2J\n")
    status, out, err = run("build shop totals --json")
    assert (status, outcomes(json.loads(out))) == (1, {"big": "failed", "totals": "blocked"})
    assert "line 5" in err
    assert "\x1b" not in err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("build shpo big --json", 'Did you mean "shop"'),
        ("build shop nope --json", 'nothing named "nope"'),
        ("build shop \udcff --json", "nothing named"),
        ("build shop orders --json", "orders is a source"),
        ("build shop totals --mode only --json --dry-run", "big is not built"),
        ("build shop big --mode sideways --json", "invalid choice"),
        ("build shop --json", "Name what to build"),
        ("export shop compute_big", "is a recipe"),
        ("export shop orders --output absent/orders.csv", "Cannot write"),
        ("schema shop nope --json", 'nothing named "nope"'),
        ("dump \udcff", "There is no project"),
        ("apply absent.yaml", "Cannot read absent.yaml"),
        ("apply orders.csv", "should be a mapping"),
    ],
)
def test_a_refusal_has_status_2_and_prints_nothing(run, line, words):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert words in err


def test_export_and_schema(run, shop):
    assert run("export shop orders") == (0, ORDERS, "")
    assert run("export shop big") == (1, "", "Error: big is not built. Build it first.\n")
    assert run("export shop orders --output out.JSON") == (0, "", "")
    assert json.loads((shop.folder / "out.JSON").read_text())[0]["city"] == "Oslo"
    assert run("schema shop totals").out == "city   string\ntotal  integer\n"
    assert json.loads(run("schema shop totals --json").out)[1] == {
        "name": "total",
        "type": "integer",
    }


def test_dump_apply_and_jsonschema(run, shop):
    shop.write("dump.yaml", run("dump shop").out)
    assert run("apply dump.yaml") == (0, "", "shop is unchanged.\n")
    shop.write("broken.yaml", SHOP.replace("keys: [city]", "keys: [town]"))
    status, _, err = run("apply broken.yaml")
    assert (status, err.startswith("Warning: compute_totals is broken.")) == (0, True)
    assert json.loads(run("jsonschema").out)["required"] == ["format", "key"]


def test_a_build_leaves_the_work_to_a_live_server(run, shop, monkeypatch):
    def serve():
        wait_until(Activity.objects.exists)
        tasks.dispatch()
        shop.broker.drain()

    monkeypatch.setattr("flowstudio.jobs.following.run_activity", None)
    runners.report_alive()
    with in_background(serve):
        assert run("build shop totals").status == 0


def test_a_build_whose_project_is_deleted_has_status_1(run, shop, monkeypatch):
    monkeypatch.setattr(producing, "write_parquet", lambda *_: delete_project(shop.project))
    status, out, err = run("build shop big --json")
    assert (status, out) == (1, "")
    assert "its project was deleted" in err


@pytest.fixture
def gappy(shop):
    """Files for the first and the third day, and a partitioned copy of them."""
    for name in (D1, D3, "notes"):
        shop.write(f"in/{name}.csv", "n\n1\n")
    shop.delete("")
    sales = files("in", pattern="%{day}.csv") | by("day")
    shop.apply(flow(sales=sales, copy=sql("from sales", "sales") | by("day")))


@pytest.mark.usefixtures("gappy")
def test_a_build_needs_partitions_and_can_skip_the_missing(run):
    status, _, err = run("build shop copy")
    assert (status, "Say which partitions (--partitions)" in err) == (2, True)
    status, _, err = run(f"build shop copy --partitions {D1}/{D3}")
    assert (status, f"lacks the partition {D2}" in err, "--skip-missing" in err) == (2, True, True)
    status, out, err = run(f"build shop copy --partitions {D1}/{D3} --skip-missing")
    assert [line.split()[:3] for line in out.splitlines()] == [
        ["done", "copy", D1],
        ["done", "copy", D3],
    ]
    assert (status, f"Left out {D2} of copy" in err) == (0, True)


@pytest.mark.usefixtures("gappy")
def test_partitions_are_listed_and_exported(run):
    run(f"build shop copy --partitions {D3}")
    assert run("partitions shop copy").out == f"{D3}  up_to_date  rows: 1\n"
    _, out, err = run("partitions shop sales --json")
    assert [each["id"] for each in json.loads(out)] == [D1, D3]
    assert "notes.csv does not match the pattern" in err
    assert run(f"export shop sales --partitions {D3}").out.split() == ["n,day", f"1,{D3}"]
    status, out, err = run(f"export shop copy --partitions {D1}/{D3}")
    assert (status, out, f"copy has no partition {D1}, {D2}" in err) == (1, "", True)
