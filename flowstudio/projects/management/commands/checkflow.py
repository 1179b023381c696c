from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from flowstudio.core.storable import check_storable
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.consistency import CheckReport, CheckRequest, check_flow
from flowstudio.projects.models import find_project


class Command(Verb):
    help = "Check that schemas, recipes and data agree. It changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project")
        add("nodes", metavar="NODE", nargs="*", help="a recipe, or an item with its recipe")
        add("--zone", help="check the items and recipes of this zone")
        add("--no-data", dest="data", action="store_false", help="leave out datasets' data")
        add("--no-recipes", dest="recipes", action="store_false", help="leave out recipes")
        add("--slow", action="store_true", help="scan whole sources, and read pivots' values")
        add("--recheck", action="store_true", help="ignore the results of earlier checks")
        add("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        flags = {name: options[name] for name in CheckRequest.model_fields}
        check_storable(flags)
        report = check_flow(find_project(options["project"]), CheckRequest(**flags))
        if options["json"]:
            self.print_json(report.plain())
        else:
            self._print(report)
        if report.errors:
            raise CommandError(f"The check found {_counted(report.errors, 'error')}.")

    def _print(self, report: CheckReport) -> None:
        width = max((len(each.node) for each in report.findings), default=0)
        for each in report.findings:
            message = printable(" ".join(each.message.splitlines()))
            self.stdout.write(f"{each.node:<{width}}  {each.kind:<15}  {message}")
        checked = f"{_counted(report.datasets, 'dataset')} and {_counted(report.recipes, 'recipe')}"
        self.stdout.write(f"Checked {checked}.{'' if report.errors else ' No errors.'}")
        if report.sampled:
            sampled = _counted(report.sampled, "source")
            self.say(f"Of {sampled}, only headers and a sample were read. --slow reads all.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
