from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from flowstudio.core.storable import check_storable
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects.data_checks import DataCheckReport, check_now
from flowstudio.projects.models import find_project


class Command(Verb):
    help = "Run datasets' data checks on their current data, and store the results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project")
        add("datasets", metavar="DATASET", nargs="*", help="by default all that have data checks")
        add("--partitions", metavar="SPEC", help="by default all that exist")
        add("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        datasets, partitions = options["datasets"], options["partitions"]
        check_storable({"datasets": datasets, "partitions": partitions})
        report = check_now(find_project(options["project"]), datasets, partitions)
        if options["json"]:
            self.print_json(report.plain())
        else:
            self._print(report)
        if report.errors:
            noun = "error" if report.errors == 1 else "errors"
            raise CommandError(f"The data checks found {report.errors:,} {noun}.")

    def _print(self, report: DataCheckReport) -> None:
        failures = [each for each in report.results if not each.passed]
        places = [f"{each.dataset} {each.partition or ''}".rstrip() for each in failures]
        width = max(map(len, places), default=0)
        for place, each in zip(places, failures, strict=True):
            message = " ".join(each.message.splitlines())
            self.stdout.write(printable(f"{place:<{width}}  {each.level:<7}  {message}"))
        total = len(report.results)
        passed = f"{total - len(failures):,} of {total:,} data checks passed."
        self.stdout.write(passed if total else "There are no data checks to run.")
