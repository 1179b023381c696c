"""What became of a run's steps and reporters, as its row keeps it and the API tells it."""

from datetime import datetime
from typing import Literal

from flowstudio.core.values import Value

TriggerKind = Literal["manual", "api", "command", "schedule", "source", "scenario"]


class StepTry(Value):
    state: Literal["running", "done", "failed", "aborted"] = "running"
    message: str = ""
    started_at: datetime
    finished_at: datetime | None = None
    jobs: tuple[int, ...] = ()
    """Those that it started. A propagation's are listed once it has ended."""
    run: int | None = None
    """The run of another scenario that it asked for."""


class StepOutcome(Value):
    type: str
    title: str
    """The step's own, or what it does, in the names that the Flow had when the run began."""
    state: Literal["pending", "running", "pausing", "done", "failed", "skipped", "aborted"] = (
        "pending"
    )
    """`pausing`: it failed, and will be tried again."""
    message: str = ""
    """What it did, why it failed, or why it was skipped."""
    warnings: tuple[str, ...] = ()
    tries: tuple[StepTry, ...] = ()
    retries: int = 0
    """How often it may be tried again."""
    retry_at: datetime | None = None
    """While it is pausing."""


class ReporterOutcome(Value):
    channel: str
    state: Literal["sent", "failed"]
    message: str = ""
    at: datetime
