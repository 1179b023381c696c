"""Making a restored installation tell the truth about work that it did not see end."""

from django.db import transaction
from django.utils import timezone

from flowstudio.jobs import transitions
from flowstudio.jobs.models import ACTIVE, Job, Propagation
from flowstudio.jobs.propagating import actions
from flowstudio.projects import events
from flowstudio.projects.archives.disarming import Disarmed
from flowstudio.projects.archives.layout import ArchivedRecord
from flowstudio.projects.editing import store_change
from flowstudio.projects.flows import load
from flowstudio.projects.models import Change, Project
from flowstudio.scenarios.queueing import active_runs
from flowstudio.scenarios.reporting.claims import unreported
from flowstudio.scenarios.runs import abort_run

_BY = "the restore from a backup"


def end_unfinished_work() -> int:
    """The original went on with it, so resuming could write a table or send a report twice."""
    jobs = Job.objects.filter(state__in=ACTIVE)
    count = jobs.count() + active_runs().count()
    for run in active_runs().order_by("pk"):
        abort_run(run, _BY)
    for propagation in Propagation.objects.filter(state=Propagation.State.RUNNING):
        actions.stop(propagation, by=_BY)
    for job in jobs:
        transitions.abort(job, _BY)
    unreported().update(reported_at=timezone.now(), lease_until=None)
    return count


def disarm_projects() -> None:
    """As in a duplicated project."""
    for key in Project.objects.values_list("pk", flat=True):
        with transaction.atomic():
            locked = events.lock(key)
            armed = load(locked).flow
            disarmed, summary = Disarmed(armed), "Turn off triggers, reporters and table writes"
            store_change(locked, None, summary, armed, disarmed.flow, Change.Status.FINAL)
            outputs = [output for each in disarmed.recipes for output in each.outputs]
            for row in locked.partitions.filter(item__in=outputs):
                if row.record:
                    row.record = disarmed.record(row.item, ArchivedRecord(**row.record)).brief()
                    row.save(update_fields=["record"])
