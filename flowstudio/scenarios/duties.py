"""What the keeper of `serve` and `worker` does for scenarios."""

from flowstudio.jobs.keeper import Duty
from flowstudio.scenarios.reporting.claims import settle_lost_claims
from flowstudio.scenarios.reporting.tasks import dispatch_reports
from flowstudio.scenarios.tasks import dispatch_runs
from flowstudio.scenarios.triggers.firing import fire_schedules
from flowstudio.scenarios.triggers.tasks import dispatch_looks

DUTIES: tuple[Duty, ...] = (
    Duty(fire_schedules, every_seconds=0.5),
    Duty(dispatch_looks, every_seconds=0.5),
    Duty(dispatch_runs),
    Duty(dispatch_reports, every_seconds=0.5),
    Duty(settle_lost_claims, every_seconds=5),
)
