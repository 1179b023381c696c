from argparse import ArgumentParser
from typing import Any

from flowstudio.core.errors import DataError
from flowstudio.framework.commands import Verb
from flowstudio.projects.models import find_project
from flowstudio.projects.reading import flow_to_read


class Command(Verb):
    help = "Print a dataset's declared schema."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("dataset")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        item = flow_to_read(find_project(options["project"])).find_dataset(options["dataset"])
        if item.columns is None:
            cause = "its source cannot be read" if item.source else "no working recipe builds it"
            raise DataError(f"{item.name} has no schema yet, since {cause}.")
        if options["json"]:
            self.print_json([column.brief() for column in item.columns])
            return
        width = max(len(column.name) for column in item.columns)
        for column in item.columns:
            self.stdout.write(f"{column.name:<{width}}  {column.type}")
