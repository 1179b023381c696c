"""Prometheus metrics. They are read from the database, so every web server gives the same."""

from collections.abc import Iterator, Mapping

from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from flowstudio import __version__
from flowstudio.jobs import runners
from flowstudio.jobs.models import UNFINISHED, Job, JobState
from flowstudio.scenarios.models import RunState, ScenarioRun
from flowstudio.site.status.report import report_disk, report_queue


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"flowstudio_{name}", meaning, value=value)


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"flowstudio_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


class StudioCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        yield InfoMetricFamily("flowstudio", "The release.", value={"version": __version__})

        slots = [*runners.alive().values_list("slots", flat=True)]
        yield _gauge("workers", "Live workers.", len(slots))
        yield _gauge("worker_slots", "Activities that they can run at once.", sum(slots))

        queue = report_queue()
        unfinished = {state.value: getattr(queue, state.value) for state in UNFINISHED}
        yield _gauges("activities", "Activities that have not ended.", "state", unfinished)
        for name, rows, states in (
            ("jobs", Job.objects.values_list("state"), JobState.values),
            ("scenario_runs", ScenarioRun.objects.values_list("state"), RunState.values),
        ):
            counts = dict.fromkeys(states, 0) | dict(rows.annotate(Count("id")))
            yield _gauges(name, "Those that are kept, ended or not.", "state", counts)
        since = Job.objects.filter(state=JobState.QUEUED).aggregate(at=Min("created_at"))["at"]
        waited = (timezone.now() - since).total_seconds() if since else 0
        yield _gauge("queue_wait_seconds", "The age of the oldest job yet to start.", waited)

        disk = report_disk()
        yield _gauge("disk_size_bytes", "The size of the home's file system.", disk.size)
        yield _gauge("disk_free_bytes", "Its free space.", disk.free)
        yield _gauge("database_bytes", "The size of the database.", disk.database)
        sizes = {each.project: each.size for each in disk.projects if each.size is not None}
        yield _gauges("project_bytes", "The size of a project's files.", "project", sizes)
