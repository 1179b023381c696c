from django.db import models

from flowstudio.accounts.models import User
from flowstudio.core.errors import NotFound
from flowstudio.framework.encoding import KeepingFloats
from flowstudio.jobs.models import Job, Propagation
from flowstudio.projects.models import Project


class RunState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    ABORTED = "aborted"


ACTIVE = (RunState.QUEUED, RunState.RUNNING)
ENDED = (RunState.DONE, RunState.FAILED, RunState.ABORTED)


class ScenarioRun(models.Model):
    """Scenarios are named by id and not by foreign key, so that runs outlive an undone delete."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="scenario_runs")
    scenario = models.CharField(max_length=32)
    # The scenario as it stood when the run began. While it is queued: when it was requested.
    name = models.TextField()
    steps = models.JSONField(encoder=KeepingFloats)
    reporters = models.JSONField()

    # A `TriggerKind`, and a few words on what happened.
    trigger = models.CharField(max_length=10)
    cause = models.TextField(blank=True)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    parent = models.ForeignKey("self", models.SET_NULL, null=True, related_name="children")
    # The moment that keywords such as PREVIOUS_DAY count from.
    scheduled_at = models.DateTimeField()

    state = models.CharField(max_length=10, choices=RunState, default=RunState.QUEUED)
    # The first failure, or who aborted it.
    message = models.TextField(blank=True)
    # A `StepOutcome` for each step.
    outcomes = models.JSONField()
    # A `ReporterOutcome` for each reporter that was due, and when the last of them was dealt with.
    reports = models.JSONField(default=list)
    reported_at = models.DateTimeField(null=True)

    # What its step waits for, apart from a child: a job, a propagation, or the end of a pause.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    propagation = models.ForeignKey(Propagation, models.SET_NULL, null=True, related_name="+")
    wake_at = models.DateTimeField(null=True)
    # Counts its saves. One that is based on an earlier count is turned down.
    turn = models.PositiveIntegerField(default=0)
    # When its message went to the broker.
    sent_at = models.DateTimeField(null=True)
    # Set while a worker is busy with its step.
    lease_until = models.DateTimeField(null=True)
    lost_leases = models.PositiveIntegerField(default=0)

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "scenario"],
                condition=models.Q(state="running"),
                name="one_running_run_per_scenario",
            )
        ]
        indexes = [
            models.Index(fields=["state"]),
            models.Index(fields=["project", "scenario", "id"]),
            models.Index(fields=["reported_at", "state"]),
        ]

    def __str__(self) -> str:
        return f"Run {self.pk} of {self.name}"


def find_run(project: Project, number: int) -> ScenarioRun:
    runs = project.scenario_runs.select_related("author", "project")
    if number < 2**62 and (run := runs.filter(pk=number).first()):
        return run
    raise NotFound(f"The project has no scenario run {number}. Old runs are removed in time.")
