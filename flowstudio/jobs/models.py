from collections.abc import Mapping

from django.db import models

from flowstudio.accounts.models import User
from flowstudio.core.errors import NotFound
from flowstudio.core.partitions import Slice
from flowstudio.framework.encoding import KeepingFloats
from flowstudio.projects.models import Project


class JobState(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    ABORTED = "aborted"


class State(models.TextChoices):
    """Of an activity."""

    WAITING = "waiting"
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    SKIPPED = "skipped"
    FAILED = "failed"
    BLOCKED = "blocked"
    ABORTED = "aborted"


ACTIVE = (JobState.QUEUED, JobState.RUNNING)
UNFINISHED = (State.WAITING, State.QUEUED, State.RUNNING)
SUCCEEDED = (State.DONE, State.SKIPPED)


def scenario_of(scenario_run: Mapping[str, object] | None) -> str:
    """The scenario's name, or nothing for work that no run started."""
    return str(scenario_run["scenario"]) if scenario_run else ""


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    # None is the command line.
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    title = models.TextField()
    request = models.JSONField()
    retry_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    propagation = models.ForeignKey("Propagation", models.SET_NULL, null=True, related_name="jobs")
    # A `StartingRun`, if a scenario started it. Their app lies above this one.
    scenario_run = models.JSONField(null=True)
    state = models.CharField(max_length=10, choices=JobState, default=JobState.QUEUED)
    # The first failure, or who aborted it.
    message = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    # The moment that keywords such as PREVIOUS_DAY count from. A retry keeps it.
    as_of = models.DateTimeField()
    # Whether more is to be planned once its activities have ended: they include a redispatch.
    deferred = models.BooleanField(default=False)
    # Counts the changes to its Flow's schemas, so that every process knows when to load it anew.
    schema_revision = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField()
    ended = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    # When an activity of it last started, or a command that runs it itself last said so.
    served_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state"])]

    def __str__(self) -> str:
        return f"Job {self.pk}"


class JobFlow(models.Model):
    """The part of the Flow that a job runs, as it stood when the job was planned.

    Apart from the job, whose row is read and written at every transition.
    """

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True, related_name="flow")
    settings = models.JSONField(encoder=KeepingFloats)
    nodes = models.JSONField(encoder=KeepingFloats)
    # By item: a schema that the job has found since, in place of the one in `nodes`.
    schemas = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Flow of job {self.pk}"


class Activity(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="activities")
    position = models.PositiveIntegerField()
    recipe = models.CharField(max_length=32)
    partition = models.TextField(blank=True)
    outputs = models.JSONField()
    # By input: the ids of its partitions.
    reads = models.JSONField()
    reason = models.CharField(max_length=20)
    explanation = models.TextField()
    # The positions of the activities that wait for this one, and how many it still waits for.
    successors = models.JSONField()
    pending = models.PositiveIntegerField()

    state = models.CharField(max_length=10, choices=State)
    message = models.TextField(blank=True)
    # When its message went to the broker.
    sent_at = models.DateTimeField(null=True)
    # Another job's activity, which was building the same partition when this one's turn came.
    behind = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # Counts claims. A worker holds the lease while the state is running and the count is its own.
    attempt = models.PositiveIntegerField(default=0)
    lease_until = models.DateTimeField(null=True)
    # The name of the `Runner` that claimed it last, or of a command that ran it itself.
    runner = models.CharField(max_length=300, blank=True)
    lost_leases = models.PositiveIntegerField(default=0)

    percent = models.PositiveSmallIntegerField(null=True)
    rows = models.PositiveBigIntegerField(null=True)
    files = models.PositiveBigIntegerField(null=True)
    log = models.JSONField(default=list)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "position"], name="one_activity_per_position")
        ]
        indexes = [models.Index(fields=["state", "job", "position"])]

    def __str__(self) -> str:
        return f"Activity {self.position} of job {self.job_id}"

    @property
    def targets(self) -> list[Slice]:
        return [Slice(output, self.partition) for output in self.outputs]


class Propagation(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        RUNNING = "running"
        CLOSED = "closed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="propagations")
    # None is the command line.
    author = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    node = models.CharField(max_length=32)
    # The revision of the Flow at which it began.
    since = models.PositiveBigIntegerField()
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    choices = models.JSONField()
    # For a scenario's step, and passed on to its jobs: see `Job`.
    scenario_run = models.JSONField(null=True)
    as_of = models.DateTimeField(null=True)
    # What was last accepted, and how far that has come.
    run = models.JSONField(default=dict)
    message = models.TextField(blank=True)
    # The job that it waits for.
    awaited = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    # Counts its saves. One that is based on an earlier count is turned down.
    turn = models.PositiveIntegerField(default=0)
    # When someone last took it on: a message went to the broker, or a step began.
    sent_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state"])]

    def __str__(self) -> str:
        return f"Propagation {self.pk}"


class Runner(models.Model):
    """A live `serve` or `worker`. While there is one, `flowstudio build` leaves the work to it."""

    name = models.CharField(max_length=300, unique=True)
    host = models.CharField(max_length=300, default="")
    # How many activities it can run at once.
    slots = models.PositiveIntegerField(default=1)
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


def find_job(project: Project, number: int) -> Job:
    if job := project.jobs.select_related("author", "project").filter(pk=number).first():
        return job
    raise NotFound(f"The project has no job {number}. Old jobs are removed in time.")
