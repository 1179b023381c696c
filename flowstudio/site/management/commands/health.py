from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from flowstudio.framework.commands import Verb
from flowstudio.site.status.health import problems


class Command(Verb):
    help = "Check that the home, the database and Redis can be used. Exits with 1 if not."
    holds = migrates = False  # A probe may be killed at any moment.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--worker", action="store_true", help="also check that a worker is alive on this host"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if found := problems(worker=options["worker"]):
            raise CommandError("\n".join(found), returncode=1)
        self.stdout.write("ok")
