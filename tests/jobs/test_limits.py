"""How many activities run at once, and whose turn it is."""

import json
from contextlib import ExitStack
from datetime import date, timedelta

import pytest

from flowstudio.jobs import tasks, transitions
from flowstudio.jobs.models import Activity, Job, State
from tests.studio import in_background, sql_flow


def independent(count, key="shop", **more):
    flow = sql_flow(**{f"t{n}": "select 1 as n" for n in range(count)}, **more)
    return json.dumps(json.loads(flow) | {"key": key})


def start_in(studio, key):
    return studio.post(f"/projects/{key}/jobs/", {"targets": [], "all": True}, 201)["id"]


def running():
    return Activity.objects.filter(state=State.RUNNING)


def started():
    """The job of each activity that has started, in that order."""
    return [*Activity.objects.exclude(started_at=None).order_by("started_at").values_list("job")]


@pytest.mark.parametrize(("each", "total", "expected"), [(2, None, 4), (8, 3, 3), (1, 3, 2)])
def test_claims_hold_the_limits_whatever_was_sent(studio, settings, each, total, expected):
    settings.JOB_CONCURRENCY, settings.TOTAL_CONCURRENCY = each, total
    for key in ("shop", "other"):
        studio.apply(independent(5, key))
        start_in(studio, key)
    with ExitStack() as stack:
        for number in Activity.objects.values_list("id", flat=True):
            stack.enter_context(in_background(transitions.claim, number))
    assert running().count() == expected
    assert all(running().filter(job=job).count() <= each for job in Job.objects.all())

    # What was turned away is sent again once there is room.
    studio.broker.messages.clear()
    for activity in running():
        transitions.finish(activity, lambda job: (State.DONE, {}))
    tasks.dispatch()
    studio.broker.drain()
    assert [*Job.objects.values_list("state", flat=True)] == ["done", "done"]


def test_a_worker_that_goes_on_takes_no_second_place(studio, settings):
    settings.JOB_CONCURRENCY = 2
    studio.apply(independent(5))
    studio.start()
    first, _ = (transitions.claim(each) for each in studio.broker.messages)
    assert transitions.finish(first, lambda job: (State.DONE, {}), go_on=True).following
    assert transitions.claim(Activity.objects.filter(state=State.QUEUED)[0].pk) is None
    assert running().count() == 2


def test_projects_take_turns_under_the_overall_limit(studio, settings):
    settings.TOTAL_CONCURRENCY = 1
    keys = ("shop", "second", "third")
    for key in keys:
        studio.apply(independent(3, key))
    jobs = [(start_in(studio, key),) for key in keys]
    assert len(studio.broker.messages) == 1
    studio.broker.drain()
    assert started() == jobs * 3


def test_a_small_job_is_next_during_a_large_backfill(studio, settings):
    flow = json.loads(sql_flow(days="select 1 as n"))
    flow["datasets"]["days"] = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
    studio.apply(json.dumps(flow))
    studio.apply(independent(1, "small"))
    first = date(1990, 1, 1)
    backfill = studio.start("days", partitions=f"{first}/{first + timedelta(9_999)}")
    assert backfill["total"] == 10_000

    # The backfill's messages, the turns until the small job has ended, and the overall limit.
    for ahead, turns, settings.TOTAL_CONCURRENCY in ((8, 1, None), (2, 2, 2), (1, 2, 1)):
        studio.broker.messages.clear()
        Activity.objects.exclude(sent_at=None).update(sent_at=None)
        tasks.dispatch()
        studio.broker.deliver()
        assert len(studio.broker.messages) == ahead
        request = {"targets": ["t0"], "mode": "only"}
        small, before = studio.post("/projects/small/jobs/", request, 201), len(started())
        for _ in range(turns):
            studio.broker.deliver(turn=3600)
        assert Job.objects.get(pk=small["id"]).state == "done"
        assert len(started()) - before == turns


def test_the_message_that_a_new_job_took_is_made_up_for(studio):
    studio.apply(independent(3, other="select 2 as n"))
    large = studio.start("t0", "t1", "t2")
    studio.broker.deliver()
    small = studio.start("other")
    assert studio.finish(large)["state"] == "done"
    assert started() == [(each["id"],) for each in (large, small, large, large)]
