"""Keeping a connection or a channel for some projects."""

from collections.abc import Sequence

from flowstudio.administration.models import Shared
from flowstudio.core.errors import NotFound, Refused
from flowstudio.projects.allowed_folders import announce_access
from flowstudio.projects.models import Project, find_project


def reserved_for(row: Shared) -> list[str] | None:
    """The keys of the projects that may use it, or None for all."""
    if row.projects is None:
        return None
    projects = Project.objects.filter(uid__in=row.projects).order_by("key")
    return [*projects.values_list("key", flat=True)]


def reserve(row: Shared, keys: Sequence[str] | None) -> None:
    try:
        row.projects = None if keys is None else sorted({find_project(k).uid.hex for k in keys})
    except NotFound as error:
        raise Refused(error.message, field="projects") from None
    row.save(update_fields=["projects"])
    announce_access(None)
