"""Queues, repeated and lost messages, aborts, crashes, and edits in the middle of a run."""

import threading

import pytest
from django.db import IntegrityError, transaction

from flowstudio.jobs.models import Job, Propagation
from flowstudio.jobs.watcher import shutting_down
from flowstudio.projects.flows import load
from flowstudio.scenarios import driving
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.runs import request_run
from flowstudio.scenarios.steps import checking
from flowstudio.scenarios.tasks import dispatch_runs
from tests.scenarios.runs import assign, build, call, states
from tests.studio import in_background, wait_until

CHECK = {"type": "check_flow"}


def test_runs_queue_in_order_and_each_takes_the_scenario_as_it_begins(runs, studio):
    runs.define(nightly=[build("copy"), build("big")])
    first, *_ = [runs.start("nightly") for _ in range(3)]
    runs.advance()
    assert [each["state"] for each in runs.of("nightly")] == ["running", "queued", "queued"]
    [status] = studio.get("scenarios/")["scenarios"]
    assert (status["current"]["id"], status["queued"]) == (first["id"], 2)
    with pytest.raises(IntegrityError):
        ScenarioRun.objects.update(state="running")
    runs.define(nightly=[build("totals")])
    runs.drain()
    ended = runs.of("nightly")
    assert [(each["state"], each["total"]) for each in ended] == [("done", 2), *[("done", 1)] * 2]
    times = [
        t
        for each in ScenarioRun.objects.order_by("id")
        for t in (each.started_at, each.finished_at)
    ]
    assert times == sorted(times)
    page = studio.get("scenarios/nightly/runs/", offset=1, limit=1)
    assert (page["total"], page["runs"]) == (3, [ended[1]])


def test_a_request_is_part_of_its_callers_transaction(runs, studio):
    runs.define(nightly=[])
    scenario = load(studio.project).flow.find_scenario("nightly")
    with transaction.atomic():
        request_run(studio.project, scenario, trigger="schedule")
        transaction.set_rollback(True)
    assert runs.of("nightly") == []


def test_repeated_messages_do_nothing_twice(runs, studio):
    count = {"name": "unused", "dataset": "orders", "formula": "${unused} + 1"}
    runs.define(parent=[assign(count), call("child")], child=[build("copy", mode="only")])
    run = runs.start("parent")
    while runs.broker.messages:
        number = runs.broker.messages.popleft()
        with in_background(runs.broker.task, number), in_background(runs.broker.task, number):
            runs.broker.task(number)
    assert runs.finish(run)["state"] == "done"
    assert (Job.objects.count(), len(runs.of("child"))) == (1, 1)
    assert studio.project.settings["variables"]["unused"] == 2


def test_a_lost_message_is_sent_again(runs):
    runs.define(nightly=[])
    run = runs.start("nightly")
    runs.broker.messages.clear()
    assert runs.finish(run)["state"] == "queued"
    ScenarioRun.objects.update(sent_at="2020-01-01T00:00Z")
    assert runs.finish(run)["state"] == "done"


def test_an_idle_look_is_one_query(runs, django_assert_num_queries):
    with django_assert_num_queries(1):
        dispatch_runs()


def test_an_abort_reaches_the_child_and_its_job(runs):
    runs.define(parent=[call("child"), build("big", when="always")], child=[build("copy")])
    run = runs.start("parent")
    runs.advance()
    aborted = runs.abort(run)
    assert (aborted["message"], states(aborted)) == ("Aborted by ada", ["aborted", "skipped"])
    runs.drain()
    assert runs.of("child")[0]["state"] == Job.objects.get().state == "aborted"
    assert runs.abort(run)["finished_at"] == aborted["finished_at"]


def test_an_abort_closes_the_propagation(runs):
    runs.define(nightly=[{"type": "propagate", "node": "orders", "build": True}])
    run = runs.start("nightly")
    runs.advance()
    runs.abort(run)
    assert (Propagation.objects.get().state, Job.objects.get().message) == (
        "closed",
        "Aborted by ada",
    )


def test_a_job_that_someone_aborted_is_not_tried_again(runs, studio):
    runs.define(nightly=[build("copy", retries=2, retry_seconds=0), build("big", when="failure")])
    run = runs.start("nightly")
    runs.advance()
    studio.post(f"jobs/{Job.objects.get().pk}/abort/")
    run = runs.finish(run)
    assert (states(run), len(run["steps"][0]["tries"])) == (["failed", "done"], 1)


@pytest.fixture
def endless_check(monkeypatch):
    """Set once the check has begun. It ends only by being stopped."""
    begun = threading.Event()

    def check_flow(project, request, control):
        begun.set()
        wait_until(control.check)

    monkeypatch.setattr(checking, "check_flow", check_flow)
    return begun


def test_a_long_step_keeps_its_lease_until_it_is_aborted(runs, endless_check, settings):
    settings.LEASE_SECONDS = 1
    runs.define(nightly=[CHECK])
    run = runs.start("nightly")
    with in_background(runs.advance):
        wait_until(endless_check.is_set)
        lease = ScenarioRun.objects.get().lease_until
        wait_until(lambda: ScenarioRun.objects.get().lease_until > lease)
        runs.abort(run)
    assert states(runs.get(run)) == ["aborted"]


def test_a_worker_that_shuts_down_hands_its_step_back(runs, endless_check):
    runs.define(nightly=[CHECK])
    runs.start("nightly")
    try:
        with in_background(runs.advance):
            wait_until(endless_check.is_set)
            shutting_down.set()
    finally:
        shutting_down.clear()
    run = ScenarioRun.objects.get()
    assert (run.state, run.lease_until, run.lost_leases) == ("running", None, 0)


@pytest.mark.parametrize(("deaths", "ending"), [(2, "done"), (3, "failed")])
def test_a_step_outlives_its_worker_a_few_times(runs, monkeypatch, deaths, ending):
    def die(*arguments):
        raise SystemExit

    runs.define(nightly=[CHECK])
    run = runs.start("nightly")
    driving.advance(run["id"])
    with monkeypatch.context() as patch:
        patch.setattr(checking, "check_flow", die)
        for _ in range(deaths):
            with pytest.raises(SystemExit):
                driving.advance(run["id"])
            assert driving.advance(run["id"]) is None
            ScenarioRun.objects.update(lease_until="2020-01-01T00:00Z")
    run = runs.finish(run)
    assert run["state"] == ending
    assert ("stopped answering 3 times" in run["message"]) == (ending == "failed")


def test_runs_from_before_and_after_an_edit_do_not_wait_for_each_other(runs):
    runs.define(a=[build("copy"), call("b")], b=[])
    first = runs.start("a")
    runs.advance()
    runs.define(a=[], b=[call("a")])
    second = runs.start("b")
    runs.advance()
    assert f"Run {second['id']} of b is waiting for this run" in runs.finish(first)["message"]
    assert runs.get(second)["state"] == "done"


def test_a_deleted_target_fails_its_step(runs, studio):
    runs.define(nightly=[build("big"), build("copy")])
    run = runs.start("nightly")
    runs.advance()
    runs.define(nightly=[])
    studio.remove("compute_copy", "copy")
    run = runs.finish(run)
    assert states(run) == ["done", "failed"]
    assert "has been deleted since the run began" in run["message"]


def test_a_deleted_scenario_ends_its_runs_and_an_undo_brings_them_back(runs, studio):
    runs.define(nightly=[build("big"), build("copy")])
    runs.start("nightly")
    runs.start("nightly")
    runs.advance()
    studio.change({"op": "remove", "id": runs.node("nightly")["id"]})
    runs.drain()
    studio.get("scenarios/nightly/runs/", status=404)
    studio.post("undo/")
    assert [each["state"] for each in runs.of("nightly")] == ["aborted", "aborted"]
    assert Job.objects.count() == 1


def test_a_deleted_project_leaves_nothing(runs, studio, endless_check):
    runs.define(parent=[call("child")], child=[CHECK])
    runs.start("parent")
    with in_background(runs.advance):
        wait_until(endless_check.is_set)
        studio.delete("/projects/shop/")
    assert not ScenarioRun.objects.exists()
