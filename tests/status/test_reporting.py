"""The status, the health checks and the metrics."""

import threading
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from flowstudio.jobs import runners, transitions
from flowstudio.jobs.models import Runner
from flowstudio.site.status import disk, probes
from tests.studio import wait_until

PROBE = {"Host": "10.0.0.7:8000"}
TOKEN = "0123456789abcdef"


@pytest.fixture
def admin(shop, monkeypatch):
    monkeypatch.setattr(disk, "gauge", disk.Gauge())
    monkeypatch.setattr(disk, "_PATIENCE_SECONDS", 60)
    shop.user.is_superuser = True
    shop.user.save()
    return shop


def test_the_status_is_for_administrators(shop):
    shop.get("/status/", 403)


def test_it_tells_workers_and_the_queue(admin):
    silent = timezone.now() - timedelta(minutes=1)
    Runner.objects.create(name="a:1", host="a", seen_at=silent)
    Runner.objects.create(name="b:1", host="b", seen_at=silent - timedelta(days=1))
    runners.report_alive(4)
    job = admin.start()
    running = transitions.claim(admin.broker.messages[0])
    status = admin.get("/status/")
    workers = [(each["alive"], each["slots"], len(each["running"])) for each in status["workers"]]
    assert (workers, status["elsewhere"]) == ([(True, 4, 1), (False, 1, 0)], [])
    [told] = status["workers"][0]["running"]
    assert (told["project"], told["job"]) == ("shop", job["id"])
    assert told["outputs"] == job["activities"][running.position]["outputs"]
    for counted in (status["queue"], *status["queue"]["jobs"]):
        assert [counted[each] for each in ("running", "queued", "waiting")] == [1, 1, 1]

    runners.report_gone()
    assert admin.get("/status/")["elsewhere"] == [told]


def test_the_store_is_not_walked_for_each_request(admin, monkeypatch):
    admin.build()
    root = admin.project.store.root
    size = sum(each.stat().st_size for each in root.rglob("*") if each.is_file())
    measured = admin.get("/status/")["disk"]
    assert measured["projects"] == [{"project": "shop", "size": size}]
    assert 0 < measured["free"] <= measured["size"]
    admin.upload("more.csv", "n\n1\n")
    assert admin.get("/status/")["disk"]["projects"][0]["size"] == size
    monkeypatch.setattr(disk.gauge, "_due", 0)
    assert admin.get("/status/")["disk"]["projects"][0]["size"] == size + 4


def test_a_slow_walk_holds_up_no_request(admin, monkeypatch):
    may_end = threading.Event()
    monkeypatch.setattr(disk, "_PATIENCE_SECONDS", 0)
    monkeypatch.setattr(disk, "_size", lambda folder: may_end.wait(60) and 7)
    assert admin.get("/status/")["disk"]["projects"] == [{"project": "shop", "size": None}]
    may_end.set()
    assert wait_until(lambda: admin.get("/status/")["disk"]["scratch"]) == 7


def test_probes_need_no_account_host_name_or_https(db, settings):
    settings.SECURE_SSL_REDIRECT = True
    client = Client(headers=PROBE)
    for path in ("/health/live/", "/health/ready/", "/health/ready"):
        response = client.get(path)
        assert (response.status_code, response.content, response.cookies) == (200, b"ok\n", {})
    assert client.post("/health/live/").status_code == 405
    assert client.get("/api/v1/me/").status_code == 400


@pytest.mark.parametrize("missing", ["The database", "Redis", "The home"])
def test_only_the_log_tells_why_it_is_not_ready(
    transactional_db, settings, monkeypatch, tmp_path, caplog, missing
):
    def refuse():
        raise OperationalError("the password is wrong")

    monkeypatch.setattr(probes, "READY_SECONDS", 0)
    client = Client(headers=PROBE)
    assert client.get("/health/ready/").status_code == 200
    if missing == "The database":
        monkeypatch.setattr(runners, "alive", refuse)
    elif missing == "Redis":
        settings.REDIS_URL = f"unix://{tmp_path}/none"
    else:
        settings.HOME = tmp_path / "unmounted"
    response = client.get("/health/ready/")
    assert (response.status_code, response.content) == (503, b"unavailable\n")
    assert missing in caplog.text
    assert client.get("/health/live/").status_code == 200


def test_a_worker_is_healthy_only_on_its_own_host(db):
    call_command("health")
    Runner.objects.create(name="elsewhere:1", host="elsewhere", seen_at=timezone.now())
    with pytest.raises(CommandError, match="No worker is alive on this host") as refusal:
        call_command("health", "--worker")
    assert refusal.value.returncode == 1
    runners.report_alive()
    call_command("health", "--worker")


def scrape(authorization):
    return Client(headers=PROBE).get("/metrics", headers={"Authorization": authorization})


def test_metrics_need_their_token_or_an_administrators(admin, settings):
    own, other = (
        f"Bearer {each.post('/tokens/', {'name': 'Prometheus'}, 201)['secret']}"
        for each in (admin, admin.colleague())
    )
    assert scrape("Bearer ").status_code == 401
    settings.METRICS_TOKEN = TOKEN
    expected = {own: 200, f"Bearer {TOKEN}": 200, other: 403}
    expected |= dict.fromkeys(("", "Bearer é", f"Bearer {TOKEN}0", f"Basic {TOKEN}"), 401)
    assert {each: scrape(each).status_code for each in expected} == expected
    assert admin.client.get("/metrics").status_code == 401
    as_api_token = {"Host": "localhost", "Authorization": f"Bearer {TOKEN}"}
    assert Client(headers=as_api_token).get("/api/v1/status/").status_code == 401


def test_metrics_count_what_the_database_holds(admin, settings):
    settings.METRICS_TOKEN = TOKEN
    admin.build("copy")
    admin.start("totals")
    runners.report_alive(3)
    families = [*text_string_to_metric_families(scrape(f"Bearer {TOKEN}").text)]
    found = {
        " ".join([each.name.removeprefix("flowstudio_"), *each.labels.values()]): each.value
        for family in families
        for each in family.samples
    }
    expected = {"workers": 1, "worker_slots": 3, "jobs done": 1, "jobs queued": 1, "jobs failed": 0}
    expected |= {"activities queued": 1, "activities waiting": 1, "activities running": 0}
    assert {name: found[name] for name in expected} == expected
    assert all(found[name] > 0 for name in ("queue_wait_seconds", "project_bytes shop"))
    manual = (settings.ASSETS / "docs/deployment.md").read_text()
    assert [each.name for each in families if f"`{each.name}`" not in manual] == []
