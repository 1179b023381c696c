"""Who counts as alive, and what is said when nobody does."""

import asyncio
import json
import os
import threading
from datetime import timedelta

from asgiref.sync import async_to_sync, sync_to_async
from django.utils import timezone

from flowstudio.jobs import consumers, pulses, runners, transitions
from flowstudio.jobs.models import Job, Runner
from flowstudio.projects.access import Onlooker
from flowstudio.scenarios import driving, tasks
from flowstudio.site import vital_signs
from tests.accounts.test_websocket import connected
from tests.studio import HOST, SHOP


def long_ago():
    return timezone.now() - timedelta(minutes=1)


def test_a_job_says_that_no_worker_is_alive_until_one_comes(shop):
    job = shop.start("totals")
    assert job["no_worker"]
    runners.report_alive()
    assert not shop.job(job)["no_worker"]
    transitions.claim(shop.broker.messages[0])
    Runner.objects.update(seen_at=long_ago())
    Job.objects.update(served_at=long_ago())
    assert shop.job(job)["no_worker"]
    assert not shop.post(f"jobs/{job['id']}/abort/")["no_worker"]


def test_a_command_that_runs_its_own_job_serves_no_other(shop):
    own, other = shop.start("big"), shop.start("copy")
    runners.report_serving(Job.objects.get(pk=own["id"]))
    assert [shop.job(each)["no_worker"] for each in (own, other)] == [False, True]


def test_a_waiting_run_says_so_too(shop, monkeypatch):
    monkeypatch.setattr(tasks.advance, "delay", lambda number: None)
    shop.apply(SHOP + "scenarios: {nightly: {steps: [{type: build, all: true}]}}")
    run = shop.post("scenarios/nightly/runs/", status=201)

    def lacks():
        return shop.get(f"scenario-runs/{run['id']}/")["no_worker"]

    assert lacks()
    while driving.advance(run["id"]):
        pass
    assert lacks()
    runners.report_serving(Job.objects.get())
    assert not lacks()
    Job.objects.update(served_at=long_ago())
    runners.report_alive()
    assert not lacks()


def test_an_open_page_hears_when_a_worker_comes(shop, monkeypatch):
    monkeypatch.setattr(consumers, "_PULSE_SECONDS", 0.01)
    monkeypatch.setattr(consumers, "_PULSES_BETWEEN_KEEPALIVES", 10**9)
    job, secret = shop.start("big"), shop.post("/tokens/", {"name": "Script"}, 201)["secret"]

    @async_to_sync
    async def listen():
        async with connected({"host": HOST, "authorization": f"Bearer {secret}"}) as receive:
            await receive()
            before = await receive()
            await sync_to_async(runners.report_alive)()
            return [json.loads(each["text"]) for each in (before, await receive())]

    told = [(each["workers_alive"], each["no_worker"]) for each in listen()]
    assert told == [(False, [job["id"]]), (True, [])]


def test_all_sockets_of_a_process_share_their_queries(shop, django_assert_num_queries):
    ada, bob = (Onlooker(each.user.pk, shop.project.pk) for each in (shop, shop.colleague()))
    shop.project.members.filter(user=bob.user).delete()

    @async_to_sync
    async def beat():
        return await asyncio.gather(*(pulses.following(each, 0) for each in [ada, bob] * 50))

    with django_assert_num_queries(4, exact=False):
        heard = beat()
    assert [each and each.sequence for each in heard] == [1, None] * 50


def test_a_process_that_gives_no_sign_does_not_count(tmp_path):
    for name in ("consumer", "11", "12", "13"):
        (tmp_path / name).touch()
    assert vital_signs.answering(tmp_path, 2) == 2
    for frozen, left in (("11", 2), ("12", 1), ("consumer", 0)):
        os.utime(tmp_path / frozen, (0, 0))
        assert vital_signs.answering(tmp_path, 2) == left


def test_a_worker_is_reported_only_while_its_slots_answer(transactional_db, monkeypatch):
    monkeypatch.setattr(runners, "REPORT_SECONDS", 0.001)
    asked, go, slots = threading.Semaphore(0), threading.Semaphore(0), [0]

    def answering():
        asked.release()
        go.acquire(timeout=60)
        return slots[0]

    def after_a_report():
        go.release()
        assert asked.acquire(timeout=60)
        return [*runners.alive().values_list("slots", flat=True)]

    with runners.reporting(3, answering):
        assert asked.acquire(timeout=60)
        assert runners.any_runner_alive()
        Runner.objects.update(seen_at=long_ago())
        assert after_a_report() == []
        slots[0] = 2
        assert after_a_report() == [2]
        go.release(10**6)
    assert not Runner.objects.exists()
