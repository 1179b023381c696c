"""How far the triggers of active scenarios have got. `arming` keeps the rows true to the Flow."""

from django.db import models

from flowstudio.core.scenarios.schedules import Schedule
from flowstudio.projects.models import Project


class ScheduleCursor(models.Model):
    """A schedule is known by its settings and not by its place, so an edited one gets a new row."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schedule_cursors")
    scenario = models.CharField(max_length=32)
    cron = models.TextField()
    timezone = models.TextField()
    catch_up = models.CharField(max_length=10)
    # The first of its times that has not been dealt with. It only moves forward.
    due_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return self.cron

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.cron, self.timezone)


class SourceWatch(models.Model):
    """The sources that a scenario looks at together, since they have one interval."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="source_watches")
    scenario = models.CharField(max_length=32)
    every_seconds = models.PositiveIntegerField()
    # By item: a `Sighting`, or null until it has been looked at.
    sources = models.JSONField()
    # When to send a look: the next one, or one in place of a lost message or a dead worker.
    look_at = models.DateTimeField()
    # When `look_at` was set. If that is yet to come, the clock was set back.
    planned_at = models.DateTimeField()
    # Counts the starts and ends of looks. A message or result with an earlier count is dropped.
    turn = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Watch {self.pk}"
