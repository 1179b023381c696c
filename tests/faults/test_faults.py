"""Each test strikes a build, and `recovered` then checks all that must hold after any fault.

They are in one file, so that one process runs them and they share a rig.
"""

import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.faults import processes
from tests.faults.checks import Inspector
from tests.faults.gates import Committed, InCode, InQuery, Publishing, held
from tests.faults.rig import Rig
from tests.faults.shop import KEY
from tests.services import eventually


@pytest.fixture(scope="module")
def inspector(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("faults"), days=3, lease=3) as rig:
        inspector = Inspector(rig.start())
        rig.build()
        inspector.recovered()
        yield inspector


@pytest.fixture
def rig(inspector):
    """With a new order, which outdates one day and all that follows."""
    rig = inspector.rig
    rig.await_workers()
    rig.shop.order(rig.shop.days[-1], "north", 50)
    return rig


@pytest.fixture
def recovered(inspector):
    before = inspector.strays()

    def check(*, killed=False):
        inspector.recovered()
        if not killed:
            eventually(lambda: inspector.strays() <= before)

    return check


def now(rig, activity):
    return next(each for each in rig.activities(activity.job_id) if each.id == activity.id)


def outcome(rig, activity):
    """How its job ends, and how often it was started."""
    return rig.ended(activity.job_id)["state"], now(rig, activity).attempt


@pytest.mark.parametrize("gate", [InQuery, Publishing])
def test_a_workers_child_is_killed(rig, recovered, gate):
    with held(gate(rig)) as activity:
        processes.send(processes.pool(rig.worker_of(activity)), signal.SIGKILL)
    assert outcome(rig, activity) == ("done", 2)
    recovered(killed=True)


def test_an_activity_that_keeps_killing_its_worker_fails(rig, recovered):
    with held(gate := InCode(rig)) as first:
        for _ in range(3):
            worker = rig.worker_of(eventually(gate.holding))
            gate.shut()
            processes.send(processes.pool(worker), signal.SIGKILL)
        job = rig.ended(first.job_id)
        assert (job["state"], now(rig, first).attempt) == ("failed", 3)
        assert rig.of_all_workers(processes.code) == []
    expect(rig.tab.drawer).to_contain_text("Its worker stopped answering 3 times")
    recovered()


def test_a_whole_worker_is_killed(rig, recovered):
    with held(InQuery(rig)) as activity:
        rig.kill(worker := rig.worker_of(activity))
    rig.replace(worker)
    assert outcome(rig, activity) == ("done", 2)
    recovered(killed=True)


def test_a_worker_that_is_stopped_hands_its_activity_back(rig, recovered):
    with held(gate := InCode(rig)) as activity:
        (worker := rig.worker_of(activity)).terminate()
        eventually(lambda: now(rig, activity).attempt == 2)
        gate.open()
        rig.replace(worker)
    assert (outcome(rig, activity), now(rig, activity).lost_leases) == (("done", 2), 0)
    recovered()


def test_the_server_is_killed(rig, recovered):
    with held(gate := InCode(rig)) as activity:
        rig.tab.expect_states(scored="running")
        with rig.without_server():
            expect(rig.tab.page.get_by_text("Offline")).to_be_visible()
            gate.open()
            eventually(lambda: not rig.active_jobs())
    assert outcome(rig, activity) == ("done", 1)
    recovered()


@pytest.mark.parametrize("gate", [InQuery, InCode, Publishing])
def test_a_frozen_worker_wakes_after_another_has_done_its_work(rig, recovered, gate):
    with (
        held(gate := gate(rig)) as activity,
        processes.frozen(processes.whole(rig.worker_of(activity))),
    ):
        gate.open()
        assert outcome(rig, activity) == ("done", 2)
    rig.await_workers()
    recovered()


def test_redis_loses_a_message(rig, recovered):
    with rig.without_consumers():
        job = rig.build()
        eventually(lambda: rig.redis.llen("flowstudio"))
        with rig.without_redis():
            pass
    assert rig.ended(job)["state"] == "done"
    recovered()


def test_jobs_go_on_and_start_while_redis_is_down(rig, recovered):
    with held(gate := InCode(rig)) as activity, rig.without_redis():
        second = rig.studio.build(KEY, "daily", mode="only", partitions=rig.shop.days[0])
        gate.open()
        eventually(lambda: now(rig, activity).state == "done")
    assert (outcome(rig, activity), rig.ended(second)["state"]) == (("done", 1), "done")
    recovered()

    def events_reach_the_page():
        rig.frames.clear()
        rig.ended(rig.studio.build(KEY, "report", mode="only"))
        rig.tab.page.wait_for_timeout(200)
        return any('"activities": [' in each for each in rig.frames)

    eventually(events_reach_the_page)


def test_postgres_is_away_for_longer_than_a_lease(rig, recovered):
    with held(InCode(rig)) as activity:
        with rig.without_postgres(crash=False):
            answer = rig.studio.http.get(f"/api/v1/projects/{KEY}/jobs/")
            assert (answer.status_code, answer.json()["code"]) == (503, "database_unavailable")
            time.sleep(rig.lease + 0.5)
        [(back,)] = rig.sql("SELECT now()")
        eventually(lambda: (now(rig, activity).lease_until or back) > back)
    assert (outcome(rig, activity), now(rig, activity).lost_leases) == (("done", 1), 0)
    recovered()


def test_an_activity_ends_while_postgres_is_down(rig, recovered):
    with held(gate := InCode(rig)) as activity, rig.without_postgres(crash=True):
        gate.open()
        eventually(lambda: not rig.of_all_workers(processes.code))
    assert outcome(rig, activity) == ("done", 1)
    recovered()


def test_postgres_crashes_in_the_middle_of_publishing(rig, recovered):
    with held(Publishing(rig)) as activity, rig.without_postgres(crash=True):
        pass
    assert outcome(rig, activity) == ("done", 2)
    recovered()


def test_the_answer_to_a_commit_is_lost(rig, recovered):
    with held(Committed(rig)) as activity:
        pass
    assert outcome(rig, activity) == ("done", 1)
    assert not any(each.lost_leases for each in rig.activities(activity.job_id))
    recovered()


def test_the_disk_is_full_for_the_copy_of_a_source(rig, recovered):
    with rig.without_room(rig.of_all_workers(processes.pool)):
        assert "disk has no room" in rig.ended(rig.build())["message"]
    recovered()


@pytest.mark.parametrize(
    ("part", "words"), [(processes.pool, "disk has no room"), (processes.code, "File too large")]
)
def test_the_disk_fills_up_during_an_activity(rig, recovered, part, words):
    before = rig.studio.rows(KEY, "scored")
    with held(gate := InCode(rig)) as activity, rig.without_room(rig.of_all_workers(part)):
        gate.open()
        assert words in rig.ended(activity.job_id)["message"]
    assert rig.studio.rows(KEY, "scored") == before
    recovered()


def test_the_disk_is_full_when_a_build_is_planned(rig, recovered):
    with rig.without_room([rig.studio.server.pid]):
        rig.shop.rate(rig.shop.days[1], 7)
        answer = rig.studio.http.post(f"/api/v1/projects/{KEY}/jobs/", json={"targets": ["report"]})
        assert "disk has no room" in answer.json()["message"]
    rig.build()
    recovered()


def test_messages_are_delivered_again_at_every_stage(rig, recovered):
    with InCode(rig) as gate:
        with rig.without_consumers():
            job = rig.build()
            rig.deliver(rig.activities(job) * 2)
        eventually(gate.holding)
        rig.deliver(rig.activities(job))
        eventually(lambda: not rig.redis.llen("flowstudio"))
    rig.ended(job)
    rig.deliver(rig.activities(job))
    eventually(lambda: not rig.redis.llen("flowstudio"))
    rig.await_workers()
    assert {(each.state, each.attempt) for each in rig.activities(job)} == {("done", 1)}
    recovered()


def test_an_abort_before_any_worker_has_begun(rig, recovered):
    with rig.without_consumers():
        rig.abort(job := rig.build())
    eventually(lambda: not rig.redis.llen("flowstudio"))
    rig.await_workers()
    assert {(each.state, each.attempt) for each in rig.activities(job)} == {("aborted", 0)}
    recovered()


@pytest.mark.parametrize("gate", [InQuery, InCode])
def test_an_abort_stops_the_work(rig, recovered, gate):
    with held(gate(rig)) as activity:
        expect(rig.tab.drawer).to_contain_text(f"Job {activity.job_id} · Running")
        rig.tab.click("Abort")
        rig.await_workers()
        assert rig.of_all_workers(processes.code) == []
    assert outcome(rig, activity) == ("aborted", 1)
    recovered()


@pytest.mark.parametrize("output", ["stacked", "by_shop"])
def test_an_abort_during_publishing_keeps_that_version(rig, recovered, output):
    """After `by_shop`, which is a redispatch, the job is about to plan its rest."""
    with ThreadPoolExecutor(1) as pool, held(Publishing(rig, output)) as activity:
        aborting = pool.submit(rig.abort, activity.job_id)
        eventually(lambda: rig.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
    aborting.result()
    assert now(rig, activity).state == "done"
    recovered()


def test_two_jobs_build_the_same_partitions_once(rig, recovered):
    for day in rig.shop.days:
        rig.shop.order(day, "west", 40)
    with InCode(rig):
        with rig.without_consumers():
            jobs = [rig.build(), rig.build()]
        eventually(lambda: any(rig.activity(job, "scored").behind_id for job in jobs))
    assert [rig.ended(job)["state"] for job in jobs] == ["done", "done"]
    states = Counter((*each.outputs, each.partition, each.state) for each in rig.activities(*jobs))
    assert {count for key, count in states.items() if key[-1] == "done"} == {1}
    assert {key[-1] for key in states} == {"done", "skipped"}
    recovered()


def test_an_abort_lets_the_job_that_waited_behind_it_go_on(rig, recovered):
    with held(InCode(rig)) as activity:
        second = rig.build()
        eventually(lambda: rig.activity(second, "scored").behind_id)
        rig.abort(activity.job_id)
    assert rig.ended(second)["state"] == "done"
    recovered()


def test_nodes_are_edited_and_deleted_during_a_job(rig, inspector, recovered):
    as_planned = rig.shop.expected()
    with held(gate := InCode(rig)) as activity:
        rig.edit_report()
        with rig.without_nodes("compute_scored", "compute_by_shop", "scored"):
            expect(rig.tab.node("scored")).to_have_count(0)
            gate.open()
            assert outcome(rig, activity) == ("done", 1)
            inspector.nothing_is_amiss()
    assert (inspector.results(), inspector.states()["report"]) == (as_planned, "outdated")
    inspector.nothing_is_amiss()
    rig.build()
    recovered()
