from argparse import ArgumentParser
from typing import Any

from flowstudio.framework.commands import Verb
from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project


class Command(Verb):
    help = "Print a project's flow file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        self.stdout.write(dump(project.key, load(project).flow))
