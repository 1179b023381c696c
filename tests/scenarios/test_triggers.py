"""Schedules: saving them, and when they fire."""

import pytest

from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.triggers.firing import fire_schedules
from flowstudio.scenarios.triggers.tasks import dispatch_looks
from tests.archives.helpers import either_way, notices, within
from tests.scenarios.runs import DAYS, assign, build, states
from tests.scenarios.triggering import on, schedule, watch
from tests.studio import SHOP

HOURLY, EACH_HOUR = schedule("0 * * * *"), schedule("0 * * * *", catch_up="each")


def edit(runs, status=200, **fields):
    operation = {"op": "update", "id": runs.node("nightly")["id"], "fields": fields}
    return runs.studio.change(operation, status=status)


def status(studio):
    return studio.get("scenarios/")["scenarios"][0]


def test_a_schedule_is_previewed_in_the_projects_zone_or_refused_at_its_field(runs, studio, keeper):
    runs.define(DAYS, nightly=on(schedule("30 2 * * *"), steps=[]))
    preview = studio.post("schedule-preview/", {"cron": " 30 2 * * mon-fri"})
    assert preview["description"] == "At 02:30 on Monday through Friday"
    assert preview["next_runs"][:2] == ["2024-05-06T02:30:00+09:00", "2024-05-07T02:30:00+09:00"]
    assert status(studio)["next_runs"][:2] == ["2024-05-03T17:30:00Z", "2024-05-04T17:30:00Z"]
    assert studio.post("schedule-preview/", {"cron": "daily"}, 400)["field"] == "cron"
    refusal = edit(runs, 400, triggers=[HOURLY, schedule("0 0 30 2 *")])
    assert (refusal["field"], "never fire" in refusal["message"]) == ("triggers.1.cron", True)


def test_a_scheduled_scenario_builds_yesterday_and_stops_at_a_failed_check(runs, studio, keeper):
    steps = [
        build("daily", partitions="PREVIOUS_DAY"),
        {"type": "check_flow"},
        build("daily", partitions="PREVIOUS_DAY-1"),
        assign({"name": "failed_on", "period": "CURRENT_DAY"}, when="failure"),
    ]
    keeper.at("2024-05-02T12:00")
    flow = DAYS.replace(
        "datasets:", "datasets:\n  orders: {source: {type: files, path: orders.csv}}"
    )
    runs.define(flow, nightly=on(schedule("0 5 * * *"), steps=steps))
    (studio.folder / "orders.csv").unlink()
    # 05:00 on 3 May in Tokyo is on 2 May in UTC, and the server only gets to it on Tokyo's 4th.
    fire_schedules(keeper.at("2024-05-03T16:00").now)
    run = runs.finish(runs.of("nightly")[0])
    assert (run["trigger"], run["scheduled_at"]) == ("schedule", "2024-05-02T20:00:00Z")
    assert (run["state"], states(run)) == ("failed", ["done", "failed", "skipped", "done"])
    built = studio.project.partitions.filter(version__isnull=False)
    assert [each.partition for each in built] == ["2024-05-02"]
    assert studio.project.settings["variables"] == {"failed_on": "2024-05-03"}


def test_a_time_fires_once_though_the_clock_is_set_back(runs, studio, keeper):
    runs.define(nightly=on(HOURLY, schedule("0 9 * * *", catch_up="each")))
    fired = [keeper.at(each).fire() for each in ("08:59:59", "09:00", "08:59", "09:00:01", "10:00")]
    assert fired == [[], ["03 09:00"], [], [], ["03 10:00"]]
    assert keeper.at("07:30").fire() == []
    assert status(studio)["next_runs"][0] == "2024-05-03T11:00:00Z"
    assert "clock was set back" in status(studio)["trigger_problem"]
    edit(runs, triggers=[EACH_HOUR])
    assert status(studio)["trigger_problem"] is None
    assert keeper.at("11:00").fire() == ["03 08:00", "03 11:00"]


def test_a_repeated_time_of_day_fires_once(runs, keeper):
    keeper.at("2024-10-26T12:00")
    runs.define(f"{SHOP}timezone: Europe/Berlin", nightly=on(schedule("30 2 * * *")))
    fired = [keeper.at(f"2024-10-27T{each}").fire() for each in ("00:30", "01:10", "01:30")]
    assert fired == [["27 00:30"], [], []]


@pytest.mark.parametrize(
    ("triggers", "expected"),
    [
        ([HOURLY], ["11:00"]),
        ([HOURLY, schedule("30 9 * * *")], ["11:00"]),
        ([EACH_HOUR], ["09:00", "10:00", "11:00"]),
        ([EACH_HOUR, schedule("0,30 9 * * *")], ["09:00", "09:30", "10:00", "11:00"]),
    ],
)
def test_missed_times_are_made_up_one_run_at_a_time(runs, keeper, triggers, expected):
    runs.define(nightly=on(*triggers))
    for _ in range(3):
        fire_schedules(keeper.at("11:20").now)
    assert ScenarioRun.objects.get().cause.endswith("(made up late)")
    assert keeper.fire() == [f"03 {each}" for each in expected]


def test_a_slow_scenario_piles_up_no_runs(runs, keeper):
    runs.define(nightly=on(HOURLY))
    for each in ("09:00", "10:00", "11:00", "12:00"):
        fire_schedules(keeper.at(each).now)
        ScenarioRun.objects.update(state="running")
    assert keeper.end_runs() == 1
    assert keeper.at("12:30").fire() == ["03 12:00"]


def test_an_edit_of_a_schedule_makes_up_for_nothing_before_it(runs, studio, keeper):
    runs.define(nightly=on(HOURLY))
    edits = [
        lambda: edit(runs, triggers=[EACH_HOUR]),
        lambda: edit(runs, triggers=[schedule("0 0-23 * * *", catch_up="each")]),
        lambda: studio.post("undo/"),
        lambda: studio.configure(timezone="Europe/Berlin"),
    ]
    for hour, make in enumerate(edits, 10):
        keeper.at(f"{hour}:10")
        make()
        assert keeper.fire() == []
    edit(runs, active=False)
    assert (keeper.at("15:10").fire(), status(studio)["next_runs"]) == ([], [])
    edit(runs, active=True)
    assert keeper.at("16:10").fire() == ["03 16:00"]
    studio.change({"op": "remove", "id": runs.node("nightly")["id"]})
    assert keeper.at("18:10").fire() == []
    studio.post("undo/")
    assert keeper.at("19:10").fire() == ["03 19:00"]


def test_other_edits_lose_no_time(runs, keeper):
    other = schedule("30 9 * * fri")
    runs.define(nightly=on(EACH_HOUR, other))
    keeper.at("10:10")
    edit(runs, name="nightly", steps=[], triggers=[schedule("30  9 * * FRI"), EACH_HOUR])
    assert keeper.fire() == ["03 09:00", "03 09:30", "03 10:00"]


def test_only_a_keeper_fires_and_an_idle_one_costs_two_queries(
    runs, studio, keeper, django_assert_num_queries
):
    runs.define(**{f"s{n}": on(HOURLY, watch("orders", every_seconds=9000)) for n in range(3)})
    keeper.look()
    keeper.at("09:30")
    runs.run("s0")
    assert ScenarioRun.objects.count() == 1
    fire_schedules(keeper.now)
    with django_assert_num_queries(2):
        fire_schedules(keeper.at("10:30").now)
        dispatch_looks(keeper.now)


@either_way
def test_a_copy_neither_fires_nor_reports(runs, studio, keeper, make):
    loud = on(EACH_HOUR, watch("orders"), reporters=[{"channel": "ops"}])
    runs.define(nightly=loud, plain=[build("copy")])
    assert notices(make(studio, "trial")) == {"scenarios_off": ["nightly"]}
    other = within(studio, "trial")
    copies = {each["name"]: each for each in other.get("flow/")["scenarios"]}
    assert (copies["nightly"]["active"], copies["plain"]["active"]) == (False, True)
    assert not copies["nightly"]["reporters"][0]["enabled"]
    assert keeper.at("09:10").fire() == ["03 09:00"]
    other.change({"op": "update", "id": copies["nightly"]["id"], "fields": {"active": True}})
    assert keeper.at("10:00").fire() == ["03 10:00", "03 10:00"]
