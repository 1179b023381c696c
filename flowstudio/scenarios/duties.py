"""What the keeper of `serve` and `worker` does for scenarios."""

from flowstudio.jobs.keeper import Duty

DUTIES: tuple[Duty, ...] = ()
