import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from flowstudio.core.errors import Refused
from flowstudio.framework.commands import Verb
from flowstudio.projects.models import find_project
from flowstudio.projects.reading import exported, flow_to_read, read_named
from flowstudio.storage.writers import WRITERS


class Command(Verb):
    help = "Write a built or source dataset to standard output, or to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("dataset")
        parser.add_argument("--partitions", metavar="SPEC", help="default: all that exist")
        parser.add_argument(
            "--format", choices=WRITERS, help="default: by the ending of FILE, or else csv"
        )
        parser.add_argument("--output", metavar="FILE", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        output: Path | None = options["output"]
        ending = output.suffix[1:].lower() if output else ""
        kind: Any = options["format"] or (ending if ending in WRITERS else "csv")
        if kind in ("parquet", "xlsx") and not output and sys.stdout.isatty():
            raise Refused(f"A terminal cannot show {kind}. Add --output FILE.")
        project = find_project(options["project"])
        flow = flow_to_read(project)
        item = flow.find_dataset(options["dataset"])
        reading = read_named(project, flow, item, options["partitions"])
        for warning in reading.warnings:
            self.warn(warning)
        with exported(flow, reading, kind) as path, path.open("rb") as data:
            if output is None:
                shutil.copyfileobj(data, sys.stdout.buffer)
                return
            try:
                with output.open("wb") as target:
                    shutil.copyfileobj(data, target)
            except OSError as error:
                raise Refused(f"Cannot write {output}: {error.strerror}.") from None
