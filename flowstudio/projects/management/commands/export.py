import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone

from flowstudio.core.errors import Refused
from flowstudio.core.planning.folding import behind
from flowstudio.framework.commands import Verb
from flowstudio.projects.folders.reading import as_one_tree, read_chosen_files, zip_of
from flowstudio.projects.models import find_project
from flowstudio.projects.origins import origin_of
from flowstudio.projects.reading import exported, flow_to_read, read_named
from flowstudio.storage.writers import WRITERS


class Command(Verb):
    help = "Write a built or source dataset, or a folder as a zip, to standard output or a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("dataset")
        parser.add_argument("--partitions", metavar="SPEC", help="default: all that exist")
        parser.add_argument(
            "--format", choices=WRITERS, help="default: by the ending of FILE, or else csv"
        )
        parser.add_argument("--output", metavar="FILE", type=Path)
        parser.add_argument(
            "--refresh",
            action="store_true",
            help="read a source's database anew, not its last copy",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        output: Path | None = options["output"]
        project = find_project(options["project"])
        flow = flow_to_read(project)
        item = flow.find_item(options["dataset"])
        if item.kind != "dataset":
            if options["format"]:
                raise Refused(
                    f"{item.name} is a {item.kind}, and goes out as a zip. Omit --format."
                )
            _check_target("a zip", output)
            entries = as_one_tree(
                item, read_chosen_files(project, flow, item, options["partitions"])
            )
            _send(zip_of(project, entries), output)
            return
        ending = output.suffix[1:].lower() if output else ""
        kind: Any = options["format"] or (ending if ending in WRITERS else "csv")
        if kind in ("parquet", "xlsx"):
            _check_target(kind, output)
        for each in behind(flow, [item]) if options["refresh"] else ():
            if each.source:
                origin_of(project, each, flow.settings).refresh()
        asked = timezone.now()
        reading = read_named(project, flow, item, options["partitions"])
        if reading.read_at and reading.read_at < asked:
            when = reading.read_at.astimezone(ZoneInfo(flow.settings.timezone))
            self.warn(
                f"These rows were read from the database on {when:%Y-%m-%d at %H:%M %Z}. "
                "To read it anew, add --refresh."
            )
        for warning in reading.warnings:
            self.warn(warning)
        with exported(flow, item, reading, kind) as path, path.open("rb") as data:
            _send(iter(lambda: data.read(1 << 20), b""), output)


def _check_target(kind: str, output: Path | None) -> None:
    if not output and sys.stdout.isatty():
        raise Refused(f"A terminal cannot show {kind}. Add --output FILE.")


def _send(chunks: Iterable[bytes], output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.writelines(chunks)
        return
    try:
        with output.open("wb") as target:
            target.writelines(chunks)
    except OSError as error:
        raise Refused(f"Cannot write {output}: {error.strerror}.") from None
