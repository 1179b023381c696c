import pytest

from flowstudio.core.errors import Refused
from flowstudio.jobs import recovery, running, tasks
from flowstudio.projects import version_writing
from tests.partitions.flows import (
    D1,
    D2,
    D3,
    activities,
    by,
    files,
    flow,
    partitions,
    plan,
    redispatch,
    sql,
)

DATASETS = {
    "all": files("all.csv"),
    "days": redispatch("all") | by("day"),
    "sums": sql("select sum(n) as n from days having 1 = if(min(n) < 0, error('Minus'), 1)", "days")
    | by("day"),
    "total": sql("select sum(n) as n from sums", "sums"),
}


def put(studio, *rows):
    studio.write("all.csv", "day,n\n" + "".join(f"{day},{n}\n" for day, n in rows))


@pytest.fixture
def split(studio):
    put(studio, (D1, 1), (D2, 2), (D1, 4))
    studio.apply(flow(**DATASETS))
    return studio


def retry(studio, job):
    return studio.finish(studio.post(f"jobs/{job['id']}/retry/", status=201))


def test_a_job_plans_the_rest_once_it_knows_the_partitions(split):
    preview = plan(split, "total")
    assert ("present partitions" in preview["provisional"], preview["problems"]) == (True, [])
    assert activities(job := split.start("total")) == {"days": "queued"}
    assert [*activities(split.finish(job))] == ["days", f"sums {D1}", f"sums {D2}", "total"]
    assert split.rows("days", partitions=D1) == [[D1, "1"], [D1, "4"]]
    assert (split.rows("total"), split.outdated()) == ([["7"]], {})
    assert plan(split, "total")["provisional"] is None


def test_it_yields_all_partitions_whatever_the_spec(split):
    assert [*activities(split.build("sums", partitions=D2))] == ["days", f"sums {D2}"]
    assert [*partitions(split, "days")] == [D1, D2]


def test_a_day_with_the_same_rows_keeps_its_version(split):
    split.build()
    before = partitions(split, "days", "version")
    put(split, (D3, 8), (D2, 2), (D1, 4), (D1, 1))
    assert split.state("total")["state"] == "outdated"
    assert [*activities(split.build())] == ["days", f"sums {D1}", f"sums {D3}", "total"]
    after = partitions(split, "days", "version")
    assert [day for day in before if before[day] == after[day]] == [D2]
    assert split.stray_files() == set()


def test_a_day_without_rows_is_removed_and_orphans_its_reader(split):
    split.build()
    put(split, (D2, 2))
    job = split.build()
    assert f"orphaned partitions, whose inputs no longer exist: {D1}" in job["warnings"][0]
    assert partitions(split, "days") == {D2: "up_to_date"}
    assert partitions(split, "sums") == {D1: "orphaned", D2: "up_to_date"}
    split.post("items/sums/clear/", {"orphans": True}, 204)
    assert activities(split.build(), "reason") == {"total": "input_changed"}
    assert split.rows("total") == [["2"]]


def test_an_input_without_rows_leaves_no_partitions(split):
    split.build("days")
    put(split)
    split.build("days")
    assert (split.rows("days"), split.state("days")["state"]) == ([], "up_to_date")
    assert "gap" in [each["kind"] for each in plan(split, "total")["problems"]]


def test_clearing_one_day_has_it_split_again(split):
    split.build()
    split.post("items/days/clear/", {"partitions": D1}, 204)
    assert split.state("days")["state"] == "outdated"
    assert activities(split.build()) == {"days": "done"}
    assert split.outdated() == {}


def test_downstream_goes_on_through_the_new_partitions(split):
    job = split.build("all", mode="downstream")
    assert [*activities(job)] == ["days", f"sums {D1}", f"sums {D2}", "total"]


def test_a_second_redispatch_defers_the_plan_again(split):
    again = {"again": redispatch("total") | by("n"), "last": sql("from again", "again") | by("n")}
    split.apply(flow(**DATASETS, **again))
    assert [*activities(split.build(mode="upstream-all"))][-3:] == ["total", "again", "last 7"]


def test_a_target_that_it_does_not_yield_fails_the_job(split):
    job = split.build("sums", partitions=f"{D2}/{D3}", ending="failed")
    assert f"days lacks the partition {D3}" in job["message"]
    job = split.build("sums", partitions=f"{D2}/{D3}", skip_missing=True, mode="upstream-all")
    assert [*activities(job)] == ["days", f"sums {D2}"]
    assert job["warnings"] == [f"Left out {D3} of sums, for gaps in the inputs."]


def test_a_failure_keeps_the_old_partitions_and_blocks_their_readers(split):
    split.build()
    put(split, (D1, "many"))
    job = split.build(ending="failed")
    assert [*activities(job).values()] == ["failed", "blocked", "blocked", "blocked"]
    assert (len(split.rows("days")), split.state("days")["state"]) == (3, "failed")
    put(split, (D1, 1), (D2, 20), (D1, 4))
    assert [*activities(retry(split, job))] == ["days", f"sums {D2}", "total"]
    assert split.outdated() == {}


def test_a_retry_does_not_force_again_what_succeeded(split):
    put(split, (D1, 1), (D2, -2))
    job = split.build(mode="upstream-all", ending="failed")
    assert [*activities(job).values()] == ["done", "done", "failed", "blocked"]
    assert partitions(split, "sums") == {D1: "up_to_date", D2: "failed"}
    assert activities(retry(split, job)) == {f"sums {D2}": "failed", "total": "blocked"}


def test_an_abort_among_the_parts_publishes_none(split, monkeypatch):
    job, write = split.start(), version_writing.write_parquet

    def write_and_abort(*arguments):
        write(*arguments)
        split.post(f"jobs/{job['id']}/abort/")

    with monkeypatch.context() as patch:
        patch.setattr(version_writing, "write_parquet", write_and_abort)
        assert activities(split.finish(job)) == {"days": "aborted"}
    assert (partitions(split, "days"), split.stray_files()) == ({}, set())
    assert (retry(split, job)["state"], split.rows("total")) == ("done", [["7"]])


@pytest.fixture
def unplanned(split, monkeypatch):
    """A job whose worker died right after the redispatch."""
    with monkeypatch.context() as patch:
        patch.setattr(running, "continue_jobs", lambda number: None)
        job = split.finish(split.start())
    assert (job["state"], activities(job)) == ("running", {"days": "done"})
    return job


def test_the_sweep_plans_the_rest_on_the_flow_as_it_stood(split, unplanned):
    split.update("compute_total", settings={"query": "select 0 as n"})
    recovery.sweep()
    recovery.sweep()
    tasks.dispatch()
    assert len(split.finish(unplanned)["activities"]) == 4
    assert (split.rows("total"), split.outdated()) == ([["7"]], {"total": "recipe_changed"})


def test_an_abort_before_the_rest_is_planned_ends_the_job(split, unplanned):
    split.post(f"jobs/{unplanned['id']}/abort/")
    recovery.sweep()
    job = split.finish(unplanned)
    assert (job["state"], job["total"]) == ("aborted", 1)
    assert [*activities(retry(split, job))] == [f"sums {D1}", f"sums {D2}", "total"]


def test_turning_it_off_and_on_again_leaves_nothing_stale(split):
    split.build()
    split.update("compute_days", settings={"redispatch": False})
    assert set(partitions(split, "days", "reason").values()) == {"recipe_changed"}
    split.build("days", partitions=D1)
    assert len(split.rows("days", partitions=D1)) == 3
    split.update("compute_days", settings={"redispatch": True})
    split.build("days")
    assert partitions(split, "days", "rows") == {D1: 2, D2: 1}


@pytest.mark.parametrize(
    ("datasets", "words"),
    [
        ({"days": redispatch("all")}, "its output needs a partitioning"),
        ({"sums": redispatch("days") | by("day")}, "takes an unpartitioned input"),
    ],
)
def test_a_redispatch_that_cannot_be_is_refused(studio, datasets, words):
    with pytest.raises(Refused, match=words):
        studio.apply(flow(**DATASETS | datasets))
