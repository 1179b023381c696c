"""Saying whose change stands in the way of another."""

from flowstudio.accounts.models import User
from flowstudio.core.changes import Clash
from flowstudio.projects.flows import OPERATIONS
from flowstudio.projects.models import Change, Project


def told(found: Clash, project: Project, since: int, reader: User | None) -> str:
    """Like "bob deleted orders". It names whoever did that last, after the revision `since`."""
    later = project.changes.filter(revision__gt=since).select_related("author").defer("inverse")
    for change in later.order_by("-revision").iterator(chunk_size=20):
        if any(map(found.comes_from, OPERATIONS.validate_python(change.operations))):
            return f"{maker_of(change, reader)} {found.what}"
    return f"someone {found.what}"


def maker_of(change: Change, reader: User | None) -> str:
    if change.job is not None:
        return f"job {change.job}"
    if change.scenario:
        return f"scenario {change.scenario}"
    if change.author is None:
        return "the command line"
    return "you" if change.author == reader else change.author.username
