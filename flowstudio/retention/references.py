"""The files of a store that the database names. A cleanup spares them, and a backup takes them."""

import re
from collections.abc import Collection

from django.db.models import TextField
from django.db.models.functions import Cast

from flowstudio.projects.models import Project

_UPLOAD_ID = re.compile(r'"([0-9a-f]{32})"')


def version_files(project: Project, but: Collection[int] = ()) -> set[str]:
    """Relative to `versions`. One statement sees one moment."""
    rows = project.versions.values_list("pk", "files").iterator(chunk_size=200)
    return {file for key, files in rows if key not in but for file in files}


def named_uploads(project: Project, among: Collection[str]) -> set[str]:
    """Those that the Flow names or ever named, since any change can be undone or returned to.

    It goes by the stored text, and so spares an upload wherever its id stands.
    """
    unnamed = {*among}
    places = (
        (project.nodes, "data"),
        (project.changes, "inverse"),
        (project.changes, "operations"),
    )
    for rows, field in places:
        if unnamed:
            for text in rows.values_list(Cast(field, TextField()), flat=True).iterator(50):
                unnamed.difference_update(_UPLOAD_ID.findall(text))
    return {*among} - unnamed
