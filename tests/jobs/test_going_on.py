"""A worker goes from one activity to the next without the broker, as long as that is fair."""

import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.jobs import running, transitions, watcher
from flowstudio.jobs.models import Job
from tests.studio import outcomes, sql_flow

LONG = 3600


def chain(length):
    later = {f"s{n}": (f"select n + 1 as n from s{n - 1}", f"s{n - 1}") for n in range(1, length)}
    return {"s0": "select 0 as n", **later}


def states(studio, job):
    return [*outcomes(studio.job(job)).values()]


def test_an_activity_in_a_chain_takes_one_transaction_and_few_statements(studio, monkeypatch):
    def statements(length):
        job = studio.start(f"s{length - 1}", mode="upstream-all")
        with CaptureQueriesContext(connection) as captured:
            studio.broker.deliver(turn=LONG)
        verbs = [each["sql"].split()[0] for each in captured]
        assert states(studio, job) == ["done"] * length
        return verbs

    monkeypatch.setattr(watcher, "TICK", LONG)
    studio.apply(sql_flow(**chain(12)))
    short, long = statements(2), statements(12)
    assert long.count("COMMIT") - short.count("COMMIT") == 10
    assert len(long) - len(short) <= 10 * 19
    assert studio.rows("s11") == [["11"]]


def test_a_turn_ends(studio):
    studio.apply(sql_flow(**chain(3)))
    job = studio.start("s2")
    studio.broker.deliver(turn=0)
    assert (states(studio, job), len(studio.broker.messages)) == (["done", "queued", "waiting"], 1)


def test_a_worker_gives_way_to_another_job(studio):
    studio.apply(sql_flow(**chain(3), other="select 1 as n"))
    first, second = studio.start("s2"), studio.start("other")
    studio.broker.deliver(turn=LONG)
    studio.broker.deliver(turn=LONG)
    assert (states(studio, first), states(studio, second)) == (
        ["done", "queued", "waiting"],
        ["done"],
    )


def test_branches_go_to_the_broker_for_other_workers(studio):
    studio.apply(sql_flow(**chain(2), side=("from s0", "s0")))
    job = studio.start("s1", "side")
    studio.broker.deliver(turn=LONG)
    assert (states(studio, job), len(studio.broker.messages)) == (["done", "queued", "queued"], 2)


@pytest.mark.parametrize("stop", ["abort", "shutdown"])
def test_a_worker_that_is_stopped_takes_nothing_more(studio, meanwhile, monkeypatch, stop):
    monkeypatch.setattr(running, "shutting_down", ending := threading.Event())
    studio.apply(sql_flow(**chain(2)))
    job = studio.start("s1")
    meanwhile(
        ending.set if stop == "shutdown" else lambda: transitions.abort(Job.objects.get(), "")
    )
    studio.broker.deliver(turn=LONG)
    assert states(studio, job) == (["done", "queued"] if stop == "shutdown" else ["aborted"] * 2)


def test_a_worker_does_not_go_on_to_what_another_job_is_building(studio):
    studio.apply(sql_flow(**chain(2)))
    studio.build("s1")
    other = studio.start("s1", mode="only")
    assert transitions.claim(studio.broker.messages.popleft())
    job = studio.finish(studio.start("s1", mode="upstream-all"))
    assert outcomes(job) == {"s0": "done", "s1": "queued"}
    assert f"Waiting for job {other['id']}" in outcomes(job, "message")["s1"]
