"""A whole build, with its live events, on each broker and database."""

import http.client
import json
from contextlib import ExitStack, closing
from datetime import datetime
from itertools import accumulate

import psycopg
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.receivers import webhook
from tests.services import Studio, eventually, pausing, redis_program
from tests.serving import compose


# Every run has threads in the browser's tests, and a private Redis in `test_starting_and_stopping`.
@pytest.fixture(
    scope="module",
    params=[
        "Compose",
        *(pytest.param(e, marks=pytest.mark.every) for e in ("threads", "private Redis")),
    ],
)
def studio(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio")
    with ExitStack() as stack:
        if request.param == "threads":
            studio = stack.enter_context(Studio(folder)).without_redis().serve("--workers", "2")
            assert "no Redis" in studio.server.output()
        elif request.param == "private Redis":
            redis_program()
            studio = stack.enter_context(Studio(folder)).serve("--workers", "2")
            assert "a private Redis" in studio.server.output()
        else:
            studio = stack.enter_context(compose.running_as_processes(folder))
        yield studio
        assert "Traceback" not in "".join(log.read_text() for log in folder.glob("*.log"))


composed = pytest.mark.parametrize("studio", ["Compose"], indirect=True)


def socket_of(studio, key, **headers):
    address = f"{studio.url.replace('http', 'ws')}/api/v1/projects/{key}/events/"
    return connect(address, additional_headers=headers, proxy=None, max_queue=None)


def bearer(studio):
    return f"Bearer {studio.api('POST', 'tokens/', {'name': 'test'})['secret']}"


def test_the_example_starts_unbuilt_and_builds(studio):
    states = studio.api("GET", "projects/example/states/")["states"].values()
    assert {each["state"] for each in states} == {"source", "never_built", "ok"}
    job = studio.ended("example", studio.build("example", all=True))
    assert {each["state"] for each in job["activities"]} == {"done"}
    states = studio.api("GET", "projects/example/states/")["states"].values()
    assert {each["state"] for each in states} == {"source", "up_to_date", "ok"}
    by_month, by_country = (studio.rows("example", name) for name in ("by_month", "by_country"))
    assert len(by_month) == 12
    assert sum(row["revenue"] for row in by_month) == sum(row["revenue"] for row in by_country)
    assert len(studio.rows("example", "top_customers")) == 10
    expected = {
        row["country"]: row["expected_days"]
        for row in studio.rows("example", "expected_deliveries")
    }
    assert expected["Norway"] > expected["Germany"]
    assert studio.api("GET", "projects/example/")["recipes"] == len(
        {each["recipe"] for each in job["activities"]}
    )


def test_a_worker_reports_how_a_scenario_ended(studio):
    scenario = {"steps": [{"type": "build", "all": True}], "reporters": [{"channel": "chat"}]}
    key = studio.apply({"bad": "select error('No') from numbers"}, scenarios={"nightly": scenario})
    with webhook() as hook:
        studio.api("POST", "channels/", {"name": "chat", "destination": hook.destination})
        run = studio.api("POST", f"projects/{key}/scenarios/nightly/runs/", {})["id"]
        eventually(lambda: studio.api("GET", f"projects/{key}/scenario-runs/{run}/")["reported_at"])
    assert [(each["run"], each["outcome"]) for each in hook.bodies] == [(run, "failed")]


def test_workers_push_state_progress_rows_and_log(studio):
    key = studio.apply({"slow": f"select n from numbers where {pausing(1500)}"})
    with socket_of(studio, key, Authorization=bearer(studio)) as socket:
        assert json.loads(socket.recv(30))["type"] == "pulse"
        studio.build(key, "slow")
        events = []
        while not any(each["type"] == "job" and each["job"]["finished_at"] for each in events):
            events.append(json.loads(socket.recv(30)))
    numbered = sorted((e for e in events if e["type"] == "job"), key=lambda e: e["sequence"])
    changes = [(a["state"], a["rows"]) for e in numbered for a in e["activities"] or []]
    assert changes == [("running", None), ("done", 3)]
    progress = [each for each in events if each["type"] == "progress"]
    assert "Running compute_slow" in [line["text"] for each in progress for line in each["log"]]
    assert all(0 <= each["percent"] < 100 for each in progress)


def test_independent_activities_run_at_once_and_abort_stops_them(studio):
    endless = f"select n from numbers where {pausing(600_000)}"
    key = studio.apply({"a": endless, "b": endless, "quick": "select n from numbers"})
    number = studio.build(key, "a", "b")
    studio.activities_reach(key, number, ["running", "running"])
    studio.api("POST", f"projects/{key}/jobs/{number}/abort/")
    # Both workers were busy, so this can only end if the abort freed one.
    assert studio.ended(key, studio.build(key, "quick"))["state"] == "done"
    assert [each["state"] for each in studio.job(key, number)["activities"]] == ["aborted"] * 2


def test_the_command_line_hands_its_job_to_the_workers(studio):
    key = studio.apply({"total": "select sum(n) as s from numbers"})
    with socket_of(studio, key, Authorization=bearer(studio)) as socket:
        socket.recv(30)
        assert studio.run("build", key, "total").returncode == 0
        # Without a broker of its own, the command could not have sent this event.
        while (event := json.loads(socket.recv(30)))["type"] != "job" or not event["activities"]:
            pass
    assert event["activities"][0]["outputs"] == ["total"]
    assert studio.rows(key, "total") == [{"s": 6}]


def test_edits_undo_and_conflicts(studio):
    key = studio.apply({"a": "select n * ${factor} as m from numbers"}, variables={"factor": 2.0})
    studio.ended(key, studio.build(key, "a"))
    flow = studio.api("GET", f"projects/{key}/flow/")
    change = {
        "base_revision": flow["revision"],
        "operations": [{"op": "update_project", "fields": {"variables": {"factor": 1e22}}}],
    }
    studio.api("POST", f"projects/{key}/changes/", change)
    assert studio.http.post(f"/api/v1/projects/{key}/changes/", json=change).status_code == 409
    assert (
        studio.ended(key, studio.build(key, "a"))["activities"][0]["reason"] == "variable_changed"
    )
    assert studio.rows(key, "a")[0] == {"m": 1e22}
    assert studio.ended(key, studio.build(key, "a"))["activities"] == []
    assert studio.api("POST", f"projects/{key}/undo/")["settings"]["variables"] == {"factor": 2.0}
    studio.api("DELETE", f"projects/{key}/")


def test_the_websocket_refuses_strangers_and_other_origins(studio):
    cookie = "; ".join(f"{name}={value}" for name, value in studio.http.cookies.items())
    with socket_of(studio, "example", Cookie=cookie, Origin=studio.url) as socket:
        assert json.loads(socket.recv(30))["type"] == "pulse"
    for headers in ({}, {"Cookie": cookie, "Origin": "http://127.0.0.1:1"}):
        with pytest.raises(InvalidStatus, match="403"), socket_of(studio, "example", **headers):
            pass


def test_a_job_plans_its_partitions_after_a_redispatch(studio):
    daily = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
    since = {"days": {"day": {"function": "since_month_start"}}}
    links = {"inputs": ["days"], "outputs": ["running"], "dependencies": since}
    query = "select ${partition.day} as day, sum(n) as n from days"
    recipes = {
        "split": {"type": "sync", "inputs": ["all"], "outputs": ["days"]}
        | {"settings": {"redispatch": True}},
        "add": {"type": "sql", **links, "settings": {"query": query}},
    }
    source = {"source": {"type": "files", "path": "days.csv"}}
    datasets = {"all": source, "days": daily, "running": daily}
    flow = {"format": 1, "key": "days", "datasets": datasets, "recipes": recipes}
    (studio.folder / "days.csv").write_text("day,n\n2024-02-01,0\n")
    (studio.folder / "days.yaml").write_text(json.dumps(flow))
    assert studio.run("apply", "days.yaml").returncode == 0

    def build(*amounts):
        lines = (f"2024-02-{day:02},{n}\n" for day, n in enumerate(amounts, 1))
        (studio.folder / "days.csv").write_text("".join(["day,n\n", *lines]))
        job = studio.ended("days", studio.build("days", "running", partitions="*"))
        assert job["state"] == "done", job["message"]
        return [each["partition"] for each in job["activities"]]

    assert build(1, 2, 4) == [None, "2024-02-01", "2024-02-02", "2024-02-03"]
    assert build(1, 2, 40, 8) == [None, "2024-02-03", "2024-02-04"]
    assert [row["n"] for row in studio.rows("days", "running")] == [1, 3, 43, 51]


def test_a_propagation_goes_on_by_itself_after_its_job(studio):
    key = studio.apply({"copy": "select * from numbers"})
    counted = {"column": "n", "aggregates": [{"function": "count"}], "recompute": True}
    nodes = [
        {"kind": "dataset", "id": "wide", "name": "wide"},
        {"kind": "recipe", "id": "turn", "name": "turn", "type": "pivot", "settings": counted},
    ]
    items = studio.api("GET", f"projects/{key}/flow/")["items"]
    [copy] = (each["id"] for each in items if each["name"] == "copy")
    nodes[1] |= {"inputs": [{"item": copy, "alias": "copy"}], "outputs": ["wide"]}
    operations = [{"op": "add", "node": each} for each in nodes]
    studio.api("POST", f"projects/{key}/changes/", {"operations": operations})
    (studio.folder / f"{key}.csv").write_text("n,note\n7,a\n")

    started = studio.api("POST", f"projects/{key}/propagations/", {"node": "numbers"})
    path = f"projects/{key}/propagations/{started['id']}/"
    studio.api("POST", f"{path}accept/", {"build": True})
    eventually(lambda: studio.api("GET", path)["state"] == "open")
    report = studio.api("GET", path)
    assert (report["built"], {each["status"] for each in report["recipes"]}) == (True, {"updated"})
    assert studio.rows(key, "wide") == [{"7": 1}]


def test_waiting_runs_hold_no_worker_and_never_overlap(studio):
    """Three runs wait at once, one for the other, and there are two workers."""
    scenarios = {
        "outer": {"steps": [{"type": "run_scenario", "scenario": "middle"}]},
        "middle": {"steps": [{"type": "run_scenario", "scenario": "inner"}]},
        "inner": {"steps": [{"type": "build", "targets": ["total"]}, {"type": "check_flow"}]},
    }
    key = studio.apply({"total": "select sum(n) as s from numbers"}, scenarios=scenarios)
    path, token = f"/api/v1/projects/{key}/scenarios", {"Authorization": bearer(studio)}
    for name in ("outer", "inner", "inner"):
        assert studio.http.post(f"{path}/{name}/runs/", json={}, headers=token).status_code == 201
    eventually(
        lambda: not any(s["current"] for s in studio.http.get(f"{path}/").json()["scenarios"])
    )
    runs = studio.http.get(f"{path}/inner/runs/").json()["runs"][::-1]
    assert sorted((each["state"], each["trigger"]) for each in runs) == [
        ("done", "api"),
        ("done", "api"),
        ("done", "scenario"),
    ]
    times = [
        datetime.fromisoformat(each[k]) for each in runs for k in ("started_at", "finished_at")
    ]
    assert times == sorted(times)
    assert studio.rows(key, "total") == [{"s": 6}]


def test_the_status_tells_which_worker_runs_what(studio):
    key = studio.apply({"slow": f"select n from numbers where {pausing(600_000)}"})
    number = studio.build(key, "slow")
    studio.activities_reach(key, number, ["running"])
    [worker] = studio.api("GET", "status/")["workers"]
    assert [(each["job"], each["outputs"]) for each in worker["running"]] == [(number, ["slow"])]
    studio.api("POST", f"projects/{key}/jobs/{number}/abort/")
    assert worker["alive"]


@composed
def test_the_health_checks_of_the_compose_file_pass(studio):
    assert studio.health() == {"web": 0, "worker": 0, "redis": 0, "postgres": 0}


@composed
def test_projects_share_the_overall_limit(studio):
    """It is 2, and there are three slots."""
    queries = {f"t{n}": f"select {n} as n where {pausing(30)}" for n in range(5)}
    keys = [studio.apply(queries), studio.apply(queries)]
    numbers = {key: studio.build(key, all=True) for key in keys}
    steps = sorted(
        (datetime.fromisoformat(each[moment]), step)
        for key in keys
        for each in studio.ended(key, numbers[key])["activities"]
        for moment, step in (("started_at", 1), ("finished_at", -1))
    )
    assert max(accumulate(step for _, step in steps)) == 2


@composed
def test_a_crowd_leaves_postgresql_its_connections(studio):
    """There are 50 connections. A lock keeps the requests from ending before all have begun."""
    token = {"Authorization": bearer(studio)}
    url = studio.environment["DATABASE_URL"]
    with ExitStack() as stack, psycopg.connect(url) as database:
        sockets = [stack.enter_context(socket_of(studio, "example", **token)) for _ in range(60)]
        database.execute("LOCK TABLE administration_allowedfolder")
        requests = [http.client.HTTPConnection(studio.url[len("http://") :]) for _ in range(60)]
        for each in requests:
            stack.enter_context(closing(each)).request(
                "GET", "/api/v1/allowed-folders/", None, token
            )
        blocked = "SELECT count(*) FROM pg_locks WHERE NOT granted"
        eventually(lambda: database.execute(blocked).fetchone()[0] >= 20)
        assert studio.http.get("/health/ready/").status_code == 200
        assert database.execute(blocked).fetchone() == (20,)
        database.rollback()
        assert {each.getresponse().status for each in requests} == {200}
        assert {json.loads(each.recv(30))["type"] for each in sockets} == {"pulse"}
