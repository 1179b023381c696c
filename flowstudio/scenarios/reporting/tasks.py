"""The Celery task that sends a run's reports, and handing runs to it."""

from datetime import timedelta

from celery import shared_task
from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from flowstudio.jobs.watcher import shutting_down
from flowstudio.scenarios.reporting import claims
from flowstudio.scenarios.reporting.delivering import start_reports

_PATIENCE_SECONDS = 1


@shared_task(name="flowstudio.report_scenario_run")  # type: ignore[untyped-decorator]
def report(number: int) -> None:
    """A slow channel is left to a thread, since it must not keep a worker from the next run."""
    if not shutting_down.is_set():
        start_reports(number).join(_PATIENCE_SECONDS)


def dispatch_reports() -> None:
    """Send the runs that have ended to the broker, and again if nobody claimed them."""
    long_ago = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    unsent = Q(sent_at=None) | Q(sent_at__lt=long_ago)
    waiting = claims.unreported().filter(unsent, lease_until=None)
    for run in waiting.order_by("id")[:100]:
        if not claims.due_reporters(run):
            claims.record(run, [])
        elif waiting.filter(pk=run.pk).update(sent_at=timezone.now()):
            report.delay(run.pk)
