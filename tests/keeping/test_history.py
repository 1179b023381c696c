"""Which jobs, logs and runs a cleanup removes."""

from django.contrib.sessions.models import Session
from django.utils import timezone

from flowstudio.jobs.models import Activity
from flowstudio.retention import history
from tests.keeping.helpers import NOTHING, age, clean, rebuild, retain
from tests.scenarios.conftest import runs  # noqa: F401
from tests.studio import ORDERS

UNIQUE = {"type": "unique", "columns": ["id"]}


def left(shop):
    return [*shop.project.jobs.order_by("pk").values_list("pk", flat=True)]


def log(shop, job):
    return [line["text"] for line in Activity.objects.filter(job=job["id"]).first().log]


def test_jobs_stay_while_a_version_a_failure_or_a_retry_names_them(shop):
    shop.update("copy", checks=[UNIQUE])
    replaced, current = rebuild(shop, 1), rebuild(shop, 2)
    shop.write("orders.csv", f"{ORDERS}3,Bern,40\n")
    unrelated, failed = (shop.build("copy", ending="failed") for _ in range(2))
    retried = shop.finish(shop.post(f"jobs/{failed['id']}/retry/", status=201))
    queued = shop.start("big")
    told = log(shop, retried)
    age(shop.project.jobs, "finished_at", 29)
    assert clean().logs == 0
    age(shop.project.jobs, "finished_at", 2)
    assert [clean().logs, clean().logs] == [4, 0]
    assert (log(shop, current), log(shop, retried)) == ([history.LOG_REMOVED], told)

    age(shop.project.jobs, "finished_at", 60)
    age(shop.project.data_check_runs, "created_at", 91)
    retain(shop, **NOTHING)
    due, tally = clean(dry_run=True), clean()
    assert (due.jobs, due.data_check_runs) == (tally.jobs, tally.data_check_runs) == (2, 3)
    assert left(shop) == [each["id"] for each in (current, failed, retried, queued)]
    for gone in (replaced, unrelated):
        assert "removed" in shop.get(f"jobs/{gone['id']}/", 404)["message"]
    assert shop.state("copy")["state"] == "failed"
    assert shop.get("items/copy/data-checks/")["refused"]
    assert shop.finish(queued)["state"] == "done"


def test_the_last_runs_stay_with_their_jobs(runs, monkeypatch):  # noqa: F811
    monkeypatch.setattr(history, "KEPT_RUNS", 1)
    runs.define(nightly=[{"type": "build", "targets": ["copy"]}])
    for _ in range(4):
        runs.finish(runs.start("nightly"))
    shop = runs.studio
    stored = shop.project.scenario_runs.order_by("pk")
    numbers, jobs = [each.pk for each in stored], left(shop)
    stored.exclude(pk=numbers[1]).update(reported_at=timezone.now())
    stored.filter(pk=numbers[1]).update(reported_at=None)
    retain(shop, job_days=None)
    assert clean().scenario_runs == 0
    retain(shop, job_days=0)
    clean()
    assert [each.pk for each in stored.all()] == [numbers[1], numbers[3]]
    assert left(shop) == [jobs[0], jobs[1], jobs[3]]  # The first built the current version.


def test_closed_propagations_and_expired_sessions_go(shop):
    for state in ("closed", "open"):
        shop.project.propagations.create(node="a", since=0, choices={}, state=state)
    assert clean().propagations == 0
    age(shop.project.changes, "created_at", 91)
    Session.objects.create(session_key="old", expire_date=timezone.now())
    tally = clean()
    assert (tally.propagations, tally.sessions) == (1, 1)
    assert shop.project.propagations.get().state == "open"
    assert shop.get("retention/")
