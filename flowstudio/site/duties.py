"""All that the keeper of `serve` and `worker` does for the packages above it."""

from flowstudio.jobs.keeper import Duty
from flowstudio.retention.tasks import dispatch_cleanup
from flowstudio.scenarios import duties

DUTIES = (*duties.DUTIES, Duty(dispatch_cleanup, every_seconds=60))
