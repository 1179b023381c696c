"""Handing files to DuckDB, which takes every path for a glob."""

import re
from pathlib import Path
from uuid import uuid4

from flowstudio.core.quoting import quote_text
from flowstudio.storage.readers.base import Workspace

_ODD = re.compile(r"[*?\[\\\ud800-\udfff]")


def scratch_file(work: Workspace) -> Path:
    return work.scratch / uuid4().hex


def sql_path(path: Path, work: Workspace) -> str:
    """A literal that names this file and no other."""
    path = path.absolute()
    if _ODD.search(str(path)) and path.parent != work.scratch.absolute():
        # Backslashes and names that are not UTF-8 have no escape in a glob.
        link = scratch_file(work).absolute()
        link.symlink_to(path)
        path = link
    return quote_text(re.sub(r"[*?\[]", r"[\g<0>]", str(path)))
