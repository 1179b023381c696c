"""A clock that a test sets, and a keeper that looks when the test says so."""

from datetime import datetime, timedelta

from flowstudio.scenarios.models import ACTIVE, ScenarioRun
from flowstudio.scenarios.triggers import looking, tasks
from flowstudio.scenarios.triggers.firing import fire_schedules
from flowstudio.scenarios.triggers.models import ScheduleCursor
from tests.scenarios.runs import build


def schedule(cron, **more):
    return {"type": "schedule", "cron": cron, **more}


def watch(*sources, **more):
    return {"type": "source", "sources": [*sources], **more}


def on(*triggers, **more):
    return {"triggers": [*triggers], "steps": [build("copy")], **more}


def moment(text):
    """In UTC, and on 3 May 2024 unless it has a date."""
    return datetime.fromisoformat(f"{text}Z" if "T" in text else f"2024-05-03T{text}Z")


class Keeper:
    def __init__(self):
        self.now, self.looks = moment("08:10"), []

    def at(self, text):
        self.now = moment(text)
        return self

    def end_runs(self):
        return ScenarioRun.objects.filter(state__in=ACTIVE).update(state="done")

    def fire(self):
        """The times of all runs that come due, as each ends at once."""
        times = []
        while True:
            fire_schedules(self.now)
            new = ScenarioRun.objects.filter(state="queued").order_by("id")
            times += [f"{each.scheduled_at:%d %H:%M}" for each in new]
            self.end_runs()
            if not ScheduleCursor.objects.filter(due_at__lte=self.now).exists():
                return times

    def look(self, times=1):
        """A minute apart. Gives the causes of all runs so far."""
        for _ in range(times):
            self.now += timedelta(minutes=1)
            tasks.dispatch_looks(self.now)
            while self.looks:
                if claimed := looking.claim(*self.looks.pop(), self.now):
                    looking.record(claimed, looking.look(claimed), self.now)
        return [*ScenarioRun.objects.order_by("id").values_list("cause", flat=True)]
