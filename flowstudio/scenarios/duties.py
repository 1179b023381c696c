"""What the keeper of `serve` and `worker` does for scenarios."""

from flowstudio.jobs.keeper import Duty
from flowstudio.scenarios.reporting.claims import settle_lost_claims
from flowstudio.scenarios.reporting.tasks import dispatch_reports
from flowstudio.scenarios.tasks import dispatch_runs

DUTIES: tuple[Duty, ...] = (
    Duty(dispatch_runs),
    Duty(dispatch_reports, every_seconds=0.5),
    Duty(settle_lost_claims, every_seconds=5),
)
