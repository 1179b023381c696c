from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any

from flowstudio.core.lineage import LineageLink, LineagePlace
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.lineage import lineage_of
from flowstudio.projects.models import find_project


class Command(Verb):
    help = "Print where a column comes from, and all that uses it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("dataset")
        parser.add_argument("column")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        found = lineage_of(find_project(options["project"]), options["dataset"], options["column"])
        if options["json"]:
            self.print_json(found.plain())
            return
        self._list("Comes from", found.comes_from)
        self._list("Used by", found.used_by)

    def _list(self, title: str, links: Sequence[LineageLink]) -> None:
        self.stdout.write(f"{title}:" if links else f"{title} no recipe.")
        width = max((len(each.recipe) for each in links), default=0)
        for each in links:
            way = f"{_named(each.input)} -> " if each.input else ""
            said = f"  ({each.message})" if each.message else ""
            line = f"  {each.how:<9}  {each.recipe:<{width}}  {way}{_named(each.output)}{said}"
            self.stdout.write(printable(line))


def _named(place: LineagePlace) -> str:
    return place.dataset if place.column is None else f"{place.dataset}.{place.column}"
