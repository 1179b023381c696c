from argparse import ArgumentParser
from typing import Any

from flowstudio.core.values import refusing_invalid
from flowstudio.projects.archives.arriving import DuplicateOptions, duplicate_project
from flowstudio.projects.archives.verbs import CopyingVerb
from flowstudio.projects.models import find_project


class Command(CopyingVerb):
    help = "Make an independent copy of a project, with its writes to tables turned off."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("key", help="of the copy")
        parser.add_argument("--no-data", action="store_true", help="the Flow alone")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        project, data = find_project(options["project"]), not options["no_data"]
        with refusing_invalid():
            wanted = DuplicateOptions(key=options["key"], name=options["name"], data=data)
        self.report(duplicate_project(project, wanted, None), options["json"])
