from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from flowstudio.core.errors import Refused
from flowstudio.core.values import refusing_invalid
from flowstudio.projects.archives.arriving import ImportOptions, import_project
from flowstudio.projects.archives.verbs import CopyingVerb


class Command(CopyingVerb):
    help = "Make a new project from an archive, with its writes to tables turned off."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--key", help="default: the one in the archive")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        path: Path = options["file"]
        with refusing_invalid():
            wanted = ImportOptions(key=options["key"], name=options["name"])
        try:
            file = path.open("rb")
        except OSError as error:
            raise Refused(f"Cannot read {path}: {error.strerror}.") from None
        with file:
            if not file.seekable():
                raise Refused(f"{path} is a pipe. Save the archive as a file first.")
            self.report(import_project(file, path.name, wanted, None), options["json"])
