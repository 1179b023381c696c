import pytest

from flowstudio.jobs.watcher import shutting_down
from tests.studio import in_background, outcomes, sql_flow, wait_until

# Longer than any run of the tests, so that only an interrupt can end it.
ENDLESS = "select sleep_ms(3600000)::text as nothing"


@pytest.fixture
def endless(studio, sent_events, request):
    """A job whose first activity is in the middle of its query."""

    def query_runs():
        lines = (line for each in sent_events for line in each.get("log", ()))
        return any(line["text"] == "Running compute_slow" for line in lines)

    studio.apply(sql_flow(slow=ENDLESS, after=("from slow", "slow")))
    job = studio.start()
    request.addfinalizer(shutting_down.clear)
    with in_background(studio.broker.deliver) as worker:
        try:
            wait_until(query_runs)
            yield job, worker
        finally:
            shutting_down.set()


def test_an_abort_stops_a_running_query(studio, endless):
    job, worker = endless
    aborted = studio.post(f"jobs/{job['id']}/abort/")
    assert (aborted["state"], aborted["message"]) == ("aborted", "Aborted by ada")
    worker.result(60)
    assert outcomes(studio.job(job)) == {"slow": "aborted", "after": "aborted"}
    assert (studio.state("slow")["state"], studio.stray_files()) == ("never_built", set())


def test_a_worker_that_shuts_down_hands_its_activity_back(studio, endless):
    job, worker = endless
    shutting_down.set()
    worker.result(60)
    assert outcomes(studio.job(job)) == {"slow": "queued", "after": "waiting"}
    assert studio.stray_files() == set()


def test_deleting_the_project_stops_its_query(studio, endless):
    store = studio.project.store
    studio.delete("")
    endless[1].result(60)
    assert not store.root.exists()


def test_an_abort_just_before_publishing_publishes_nothing(shop, meanwhile):
    job = shop.start("totals")
    shop.broker.deliver()
    meanwhile(lambda: shop.post(f"jobs/{job['id']}/abort/"))
    assert outcomes(shop.finish(job)) == {"big": "done", "totals": "aborted"}
    assert (shop.state("totals")["state"], shop.stray_files()) == ("never_built", set())
    retried = shop.finish(shop.post(f"jobs/{job['id']}/retry/", status=201))
    assert outcomes(retried) == {"totals": "done"}


def test_messages_of_an_aborted_job_do_nothing(shop):
    job = shop.start()
    aborted = shop.post(f"jobs/{job['id']}/abort/")
    assert shop.finish(job) == aborted


def test_aborting_a_job_that_has_ended_changes_nothing(shop):
    job = shop.build("big")
    assert shop.post(f"jobs/{job['id']}/abort/") == job
