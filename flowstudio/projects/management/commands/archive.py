import os
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from flowstudio.core.errors import Refused
from flowstudio.framework.commands import Verb
from flowstudio.projects.archives.packing import packable, packed
from flowstudio.projects.models import find_project


class Command(Verb):
    help = "Write a whole project to an archive, which `unarchive` imports."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", type=Path)
        parser.add_argument("--no-data", action="store_true", help="the Flow alone")

    def handle(self, *args: Any, **options: Any) -> None:
        project, path = find_project(options["project"]), options["file"]
        with packable(project, data=not options["no_data"]) as snapshot:
            try:
                _write(path, packed(snapshot, project.store))
            except OSError as error:
                raise Refused(f"Cannot write {path}: {error.strerror}.") from None
        self.say(f"Wrote {project.key} to {path}, {'with' if snapshot.data else 'without'} data.")


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    """An earlier archive stays until the new one is whole."""
    if path.exists() and not path.is_file():  # A pipe, say.
        with path.open("wb") as file:
            file.writelines(chunks)
        return
    path = path.resolve()
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
