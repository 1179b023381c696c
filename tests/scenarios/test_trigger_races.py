"""Several servers on one database, each a thread with its own connection and clock."""

import threading
from contextlib import ExitStack
from datetime import timedelta

import dj_database_url
import pytest
from django.core.management import call_command
from django.db import connection, connections

from flowstudio.core.changes import Add
from flowstudio.core.nodes import ProjectSettings
from flowstudio.projects.editing import create_project, make_change
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.triggers import firing, looking
from flowstudio.scenarios.triggers.models import SourceWatch
from tests.scenarios.triggering import moment, schedule
from tests.services import postgres_server
from tests.studio import in_background

SERVERS = 4


@pytest.fixture(params=["sqlite", "postgresql"])
def vendor(request, transactional_db, monkeypatch):
    """The database of new threads."""
    if request.param == "sqlite":
        yield connection.vendor
        return
    with postgres_server() as url, monkeypatch.context() as patch:
        config = connections.settings["default"] | dj_database_url.parse(url) | {"OPTIONS": {}}
        patch.setitem(connections.settings, "default", config)
        with in_background(lambda: call_command("migrate", verbosity=0)):
            pass
        yield request.param


def race(work):
    with ExitStack() as stack:
        futures = [stack.enter_context(in_background(work, each)) for each in range(SERVERS)]
    return [each.result() for each in futures]


def test_racing_servers_fire_each_time_once_and_one_gets_a_look(vendor, keeper, monkeypatch):
    together, fire = threading.Barrier(SERVERS, timeout=60), firing._fire

    def after_all_have_read(cursors, now):
        together.wait()
        fire(cursors, now)

    def serve():
        assert connection.vendor == vendor
        project = create_project("shop", ProjectSettings(name="Shop"))
        triggers = [schedule("0 * * * *", catch_up="each"), schedule("0 10 * * *")]
        node = {"kind": "scenario", "id": "s", "name": "nightly", "triggers": triggers}
        make_change(project, None, "Add", [Add(op="add", node=node)])
        for _ in range(4):
            race(lambda n: firing.fire_schedules(moment("11:00") + timedelta(minutes=n)))
            keeper.end_runs()
        runs = ScenarioRun.objects.order_by("id")
        assert [each.scheduled_at.hour for each in runs] == [9, 10, 11]

        times = {"look_at": keeper.now, "planned_at": keeper.now, "every_seconds": 1}
        watch = SourceWatch.objects.create(project=project, scenario="s", sources={}, **times)
        claims = race(lambda _: (together.wait(), looking.claim(watch.pk, 0, keeper.now))[1])
        assert claims.count(None) == SERVERS - 1

    monkeypatch.setattr(firing, "_fire", after_all_have_read)
    with in_background(serve):
        pass
