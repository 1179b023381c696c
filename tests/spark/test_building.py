"""Jobs on a local Spark, and on a Spark Connect server that the test starts."""

import os
import re
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from flowstudio.engines.spark import sessions
from tests.services import eventually, free_port, listens, running
from tests.spark.comparing import MASTER
from tests.studio import ORDERS, SHOP, in_background, outcomes, sql_flow
from tests.test_docs import example

# Spark looks for a cancellation after each batch that it scans. In the second, one takes hours.
ENDLESS = "select count(*) as n from large a, t b where (a.n * b.n) % 1000003 = 7"
STUBBORN = "select count(*) as n from t a, t b, t c where (a.n * b.n + c.n) % 1000003 = 7"


@pytest.fixture(scope="module")
def connect_server(java, tmp_path_factory):
    port, folder = free_port(), tmp_path_factory.mktemp("connect")
    submit = Path(find_spec("pyspark").origin).with_name("bin") / "spark-submit"
    options = {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
        "spark.connect.progress.reportInterval": "200ms",
        "spark.driver.host": "127.0.0.1",
        "spark.ui.enabled": "false",
        # The session must set these for itself.
        "spark.sql.ansi.enabled": "false",
        "spark.sql.session.timeZone": "Asia/Tokyo",
    }
    command = [submit, "--master", MASTER, *(f"--conf={k}={v}" for k, v in options.items())]
    command += ["--class", "org.apache.spark.sql.connect.service.SparkConnectServer"]
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable}
    with (
        (folder / "log").open("w") as log,
        running(command, cwd=folder, env=environment, stdout=log, stderr=log) as server,
    ):
        eventually(lambda: listens(port) or server.poll() is not None, 180)
        assert server.poll() is None, (folder / "log").read_text()
        yield f"sc://127.0.0.1:{port}"


@pytest.fixture(params=["local", pytest.param("connect", marks=pytest.mark.every)])
def any_spark(request, local_spark, settings):
    if request.param == "connect":
        settings.SPARK_URL = request.getfixturevalue("connect_server")


def log_of(studio, job):
    paths = (f"jobs/{job['id']}/activities/{each['position']}/log/" for each in job["activities"])
    return [line["text"] for path in paths for line in studio.get(path)["lines"]]


def leftovers(studio):
    return studio.stray_files() | {*(studio.project.store.root / "spark").glob("*")}


def test_a_flow_builds_through_a_virtual_dataset(any_spark, shop):
    shop.apply(SHOP.replace("  big:\n", "  big: {virtual: true}\n") + "engine: spark\n")
    log = log_of(shop, shop.build("totals"))
    assert "Running compute_totals on Spark" in log
    assert not any("DuckDB prepares" in each for each in log)
    assert shop.rows("totals") == [["Oslo", "30"], ["Rome", "20"]]
    digests = shop.project.versions.get(item=shop.id("totals")).digests
    shop.configure(engine="duckdb")
    shop.build("totals", mode="upstream-all")
    assert [e.digests for e in shop.project.versions.filter(item=shop.id("totals"))] == [
        digests
    ] * 2
    assert leftovers(shop) == set()


def test_a_failure_says_why_and_leaves_nothing(any_spark, shop):
    step = {"type": "change_type", "columns": ["city"], "to": "integer"}
    shop.update("compute_copy", type="prepare", settings={"steps": [step]}, engine="spark")
    shop.update("copy", schema=None)
    message = outcomes(shop.build("copy", ending="failed"), "message")["copy"]
    assert message.startswith('Step 1: city holds "Oslo", which is not an integer.')
    assert leftovers(shop) == set()


def abort(studio, monkeypatch, *query):
    """Gives the session that ran it."""
    numbers = "select range as n from range({})".format
    studio.apply(sql_flow(t=numbers(20_000), large=numbers(3_000_000), slow=query))
    studio.update("compute_slow", engine="spark")
    studio.build("t", "large")
    opened, open_session = [], sessions.open_session
    monkeypatch.setattr(
        "flowstudio.engines.spark.running.open_session",
        lambda *given: opened.append(open_session(*given)) or opened[-1],
    )
    job = studio.start("slow")
    with in_background(studio.broker.drain):
        try:
            eventually(lambda: studio.job(job)["activities"][-1]["percent"], 180)
            for _ in range(2):  # Only the join's stage lasts.
                eventually(lambda: any(done < tasks for done, tasks in opened[0].stages()))
                time.sleep(1.5)
        finally:
            studio.post(f"jobs/{job['id']}/abort/")
    assert studio.job(job)["state"] == "aborted"
    assert leftovers(studio) == set()
    return opened[0]


@pytest.mark.every
def test_work_that_ignores_an_abort_ends_with_its_jvm(local_spark, studio, monkeypatch):
    session = abort(studio, monkeypatch, STUBBORN, "t")
    assert session._context._gateway.proc.poll() is not None
    studio.update("compute_slow", settings={"query": "select count(*) as n from t"})
    studio.build("slow")
    assert studio.rows("slow") == [["20000"]]


def test_abort_stops_sparks_work(any_spark, studio, monkeypatch):
    monkeypatch.setattr("flowstudio.engines.spark.running._STOP_SECONDS", 60)
    session = abort(studio, monkeypatch, ENDLESS, "large", "t")
    if isinstance(session, sessions._Driven):
        tracker = session._context._jsc.sc().statusTracker()
        eventually(lambda: [each.numRunningTasks() for each in tracker.getExecutorInfos()] == [0])


@pytest.mark.every
def test_partitions_are_read_under_the_declared_schema_into_several_files(local_spark, studio):
    for day, rows in (("01", "b,1\na,2\n"), ("02", "c,3\na,4\n")):
        studio.write(f"days/2024-05-{day}.csv", f"k,n\n{rows}")
    studio.apply("""
        format: 1
        key: shop
        datasets:
          days:
            source: {type: files, path: days, pattern: "%Y-%M-%D.csv"}
            partitioning: &daily {dimensions: [{name: day, period: day}]}
          kept: {partitioning: *daily}
          all:
        recipes:
          keep: {type: sync, inputs: [days], outputs: [kept]}
          gather: {type: sync, engine: spark, inputs: [kept], outputs: [all]}
    """)
    studio.build("kept", partitions="2024-05-01/2024-05-02")
    k, n, *others = studio.nodes()["kept"]["schema"]
    declared = [k, n | {"type": "float"}, *others, {"name": "new", "type": "date"}]
    studio.update("kept", schema=declared)
    studio.update("all", schema=None)
    assert not any("prepares" in e for e in log_of(studio, studio.build("all", mode="only")))
    assert len(studio.project.versions.get(item=studio.id("all")).files) == 2
    rows = studio.rows("all", sort="n", descending="true")
    assert [(e[0], e[1], e[-1]) for e in rows] == [
        (key, f"{number}.0", None) for key, number in zip("acab", "4321", strict=True)
    ]
    assert leftovers(studio) == set()


@pytest.mark.every
def test_duckdb_prepares_an_input_that_spark_cannot(local_spark, shop):
    query = "select id, reverse(city) as city, amount from orders"
    shop.update("compute_big", settings={"query": query})
    shop.update("big", virtual=True)
    shop.configure(engine="spark")
    log = log_of(shop, shop.build("totals"))
    assert "DuckDB prepares big on this worker: Spark cannot run reverse()" in log
    assert shop.rows("totals") == [["emoR", "20"], ["olsO", "35"]]
    assert leftovers(shop) == set()


@pytest.mark.every
def test_a_failed_data_check_keeps_sparks_version_back(local_spark, shop):
    shop.update("compute_copy", engine="spark")
    shop.update("copy", checks=[{"type": "unique", "columns": ["city"]}])
    shop.build("copy", ending="failed")
    assert leftovers(shop) == set()


@pytest.mark.every
def test_a_long_prepare_recipe_plans_and_warns(local_spark, shop):
    step = {"type": "formula", "formula": "if(id > 0, id + 1, id - 1)", "output": "id"}
    emptying = {"type": "change_type", "columns": ["city"], "to": "date", "on_misfit": "set_null"}
    keeping = {"type": "filter_rows", "conditions": [{"column": "id", "value": 61}]}
    steps = [*[step] * 60, emptying, keeping]
    shop.update("compute_copy", type="prepare", settings={"steps": steps}, engine="spark")
    shop.update("copy", schema=None)
    assert any("empties 3 values of city" in each for each in log_of(shop, shop.build("copy")))
    assert shop.rows("copy") == [["61", None, "5"]]


@pytest.mark.every
def test_the_example_builds(local_spark, studio):
    studio.write("orders.csv", ORDERS)
    studio.apply(example("spark.md", "yaml"))
    studio.build()
    assert sorted(studio.rows("totals")) == [["Oslo", "35"], ["Rome", "20"]]


@pytest.mark.every
def test_a_connect_server_that_has_gone_is_reported(shop, settings):
    settings.SPARK_URL = f"sc://127.0.0.1:{free_port()}"
    shop.update("compute_copy", engine="spark")
    assert "does not answer" in outcomes(shop.build("copy", ending="failed"), "message")["copy"]


@pytest.mark.every
def test_a_dead_jvm_is_replaced_and_none_outlives_its_worker(java, tmp_path):
    code = f"""if True:
        import os, pathlib, pyspark
        from flowstudio.engines.spark.sessions import open_session
        def jvm():
            spark = open_session({MASTER!r}, "UTC", pathlib.Path.cwd()).spark
            assert spark.sql("select 7").first()[0] == 7 and not spark.sparkContext.uiWebUrl
            return pyspark.SparkContext._gateway.proc
        (first := jvm()).kill()
        first.wait()
        print("JVM", jvm().pid, flush=True)
        os.kill(os.getpid(), 9)
    """
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    found = re.search(r"JVM (\d+)", done.stdout)
    assert found, done.stderr
    stat = Path(f"/proc/{found[1]}/stat")
    eventually(lambda: not stat.exists() or ") Z " in stat.read_text())
