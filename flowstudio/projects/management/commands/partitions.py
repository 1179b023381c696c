from argparse import ArgumentParser
from typing import Any

from flowstudio.core.errors import DataError
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import find_project
from flowstudio.projects.reading import flow_to_read
from flowstudio.projects.states import partition_statuses


class Command(Verb):
    help = "List the partitions of an item that exist, in order, each with its state."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("item")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        flow, facts = flow_to_read(project), StoredFacts(project)
        item = flow.find_item(options["item"])
        if item.source:
            listing = facts.listing(flow, item)
            if listing.problem:
                raise DataError(f"{item.name} cannot be read. {listing.problem}")
            for name in listing.unmatched:
                self.warn(f"{name} does not match the pattern.")
        found = [each for each in partition_statuses(facts, flow, item) if each.exists]
        if options["json"]:
            self.print_json([each.plain() for each in found])
            return
        names = [printable(each.id or "(not partitioned)") for each in found]
        width = max(map(len, names), default=0)
        for name, each in zip(names, found, strict=True):
            rows = "" if each.rows is None else f"rows: {each.rows:,}"
            self.stdout.write(f"{name:<{width}}  {each.state:<10}  {rows}".rstrip())
