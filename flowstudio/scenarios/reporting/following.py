"""Waiting for a run's reports from the command line, and sending them there if nobody else does."""

import time

from flowstudio.jobs import runners
from flowstudio.scenarios.models import ScenarioRun, find_run
from flowstudio.scenarios.reporting import claims
from flowstudio.scenarios.reporting.delivering import start_reports

_TICK = 0.1


def wait_for_reports(run: ScenarioRun) -> ScenarioRun:
    """Of a run that has ended. Alone, it also reports on the project's other runs, such as those
    that this one called.
    """
    while run.reported_at is None:
        if not runners.any_runner_alive():
            claims.settle_lost_claims()
            waiting = claims.unreported().filter(project=run.project_id, lease_until=None)
            for thread in [*map(start_reports, waiting.values_list("id", flat=True))]:
                thread.join()
        elif not claims.due_reporters(run):
            claims.record(run, [])
        if (run := find_run(run.project, run.pk)).reported_at is None:
            time.sleep(_TICK)
    return run
