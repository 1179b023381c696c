from datetime import datetime, timedelta
from typing import Annotated

from pydantic import Field

from flowstudio.core.values import Value
from flowstudio.projects.models import Project

Days = Annotated[int, Field(ge=0, le=36_500, strict=True)]
Flag = Annotated[bool, Field(strict=True)]


class Retention(Value):
    """How long a project keeps what is no longer current. Null days are for ever."""

    version_days: Days | None = 14
    """Since a version was replaced or cleared."""
    version_count: Annotated[int, Field(ge=0, le=100_000, strict=True)] = 3
    """So many of a partition's earlier versions stay at any age, unless it was cleared."""
    keep_models: Flag = True
    """Whether all versions of models stay."""
    keep_handmade: Flag = True
    """Whether all versions that no job built stay: those from uploads, notebooks and archives."""
    job_days: Days | None = 90
    """Since a job, a scenario's run, a run of data checks or a propagation ended."""
    log_days: Days | None = 30
    """Since a job ended."""


def retention_of(project: Project) -> Retention:
    return Retention(**project.retention)


def days_before(now: datetime, days: int | None) -> datetime | None:
    return None if days is None else now - timedelta(days=days)
