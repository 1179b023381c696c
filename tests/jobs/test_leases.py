from datetime import timedelta

from django.utils import timezone

from flowstudio.jobs import recovery, runners, tasks, transitions, watcher
from flowstudio.jobs.models import Activity, Runner
from tests.studio import outcomes, wait_until


def an_hour_ago():
    return timezone.now() - timedelta(hours=1)


def let_leases_run_out():
    Activity.objects.filter(state="running").update(lease_until=an_hour_ago())
    recovery.sweep()
    tasks.dispatch()


def test_a_worker_that_lost_its_lease_cannot_publish(shop, meanwhile, monkeypatch):
    def replaced():
        let_leases_run_out()
        assert transitions.claim(shop.broker.messages.popleft())

    monkeypatch.setattr(watcher, "TICK", 3600)  # It must not learn of the loss before it ends.
    job = shop.start("big")
    meanwhile(replaced)
    assert outcomes(shop.finish(job)) == {"big": "running"}
    assert (shop.get("items/big/versions/")["total"], shop.stray_files()) == (0, set())


def test_a_living_worker_renews_its_lease(shop, meanwhile, settings):
    def outlive_the_lease():
        Activity.objects.update(lease_until=an_hour_ago())
        wait_until(lambda: Activity.objects.get().lease_until > an_hour_ago())

    settings.LEASE_SECONDS = 1
    meanwhile(outlive_the_lease)
    assert outcomes(shop.build("big")) == {"big": "done"}


def test_the_sweep_starts_a_dead_workers_activity_again(shop):
    job = shop.start("totals")
    transitions.claim(shop.broker.messages.popleft())
    recovery.sweep()
    assert outcomes(shop.job(job))["big"] == "running"
    let_leases_run_out()
    assert "stopped answering" in outcomes(shop.job(job), "message")["big"]
    assert outcomes(shop.finish(job)) == {"big": "done", "totals": "done"}


def test_an_activity_that_keeps_killing_its_worker_fails(shop):
    job = shop.start("totals")
    for _ in range(transitions.MAX_LOST_LEASES):
        transitions.claim(shop.broker.messages.popleft())
        let_leases_run_out()
    job = shop.job(job)
    assert (job["state"], outcomes(job)) == ("failed", {"big": "failed", "totals": "blocked"})
    assert "stopped answering 3 times" in job["message"]
    assert (shop.state("big")["state"], shop.state("big")["failed_job"]) == ("failed", job["id"])


def test_a_lost_message_is_sent_again(shop):
    job = shop.start("big")
    shop.broker.messages.clear()
    let_leases_run_out()
    assert not shop.broker.messages
    Activity.objects.update(sent_at=an_hour_ago())
    let_leases_run_out()
    assert shop.finish(job)["state"] == "done"


def test_a_job_is_kept_while_the_broker_is_down(shop, monkeypatch):
    def refuse(activity):
        raise ConnectionError

    with monkeypatch.context() as down:
        down.setattr(shop.broker, "delay", refuse)
        job = shop.start("big")
    Activity.objects.update(sent_at=an_hour_ago())
    let_leases_run_out()
    assert shop.finish(job)["state"] == "done"


def test_a_duplicate_message_does_nothing(shop, meanwhile):
    job = shop.start("big", mode="only")
    shop.broker.messages *= 3
    meanwhile(shop.broker.deliver)
    assert shop.finish(job)["ended"] == shop.get("items/big/versions/")["total"] == 1


def test_a_runner_counts_as_alive_until_it_leaves_or_goes_silent(db):
    runners.report_alive()
    assert runners.any_runner_alive()
    Runner.objects.update(seen_at=an_hour_ago())
    assert not runners.any_runner_alive()
    runners.report_alive()
    runners.report_gone()
    assert not runners.any_runner_alive()
