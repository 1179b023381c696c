"""Places at which an activity waits until it is let go. The product knows of none of them."""

from contextlib import contextmanager
from uuid import uuid4

from tests.faults.shop import ENDLESS
from tests.services import eventually


class Gate:
    """Shut for the length of a `with` block, unless it is opened before."""

    output: str

    def __init__(self, rig):
        self.rig = rig

    def __enter__(self):
        self.shut()
        return self

    def __exit__(self, *error):
        self.open()

    def holding(self):
        """The activity that waits here, if one does."""
        mine = (a for a in self.rig.running() if self.rig.ids[self.output] in a.outputs)
        return next((each for each in mine if self.reached(each)), None)


class InQuery(Gate):
    """In DuckDB. The query never ends: opening lets only the next attempt through."""

    output = "stacked"

    def shut(self):
        self.rig.shop.pace(ENDLESS)

    def open(self):
        self.rig.shop.pace(0)

    def reached(self, activity):
        return any(line["text"] == "Running compute_stacked" for line in activity.log)


class InCode(Gate):
    """In Python, with a part of the rows written."""

    output = "scored"

    def shut(self):
        self.rig.shop.gate.with_suffix(".reached").unlink(missing_ok=True)
        # Code that has not yet seen the last opening must not be held again unnoticed.
        if not self.rig.shop.gate.exists():
            self.rig.shop.gate.write_text(uuid4().hex)

    def open(self):
        self.rig.shop.gate.unlink(missing_ok=True)

    def reached(self, activity):
        return self.rig.shop.gate.with_suffix(".reached").exists()


class Publishing(Gate):
    """In the transaction, with the version inserted and the project locked."""

    stage, event = "publishing", "PgSleep"

    def __init__(self, rig, output="daily"):
        self.rig, self.output = rig, output

    def shut(self):
        self.rig.sql("INSERT INTO gate VALUES (%s, %s)", self.rig.ids[self.output], self.stage)

    def open(self):
        self.rig.sql("DELETE FROM gate")

    def reached(self, activity):
        return self.rig.sql("SELECT 1 FROM pg_stat_activity WHERE wait_event = %s", self.event)


class Committed(Publishing):
    """After the commit, whose answer never comes: opening cuts the connection."""

    stage, event = "committed", "SyncRep"

    def open(self):
        super().open()
        cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = %s"
        self.rig.sql(cut, self.event)


@contextmanager
def held(gate):
    """Starts a build, and gives its activity once that waits at the gate."""
    with gate:
        gate.rig.build()
        yield eventually(gate.holding)
