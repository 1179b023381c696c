"""What the verbs that make a copy of a project share."""

from argparse import ArgumentParser

from flowstudio.framework.commands import Verb
from flowstudio.projects.archives.arriving import ProjectCopy


class CopyingVerb(Verb):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--name", help="default: the original's")
        parser.add_argument("--json", action="store_true")

    def report(self, copy: ProjectCopy, as_json: bool) -> None:
        if as_json:
            self.print_json(copy.plain())
        for notice in copy.notices:
            self.warn(f"{notice.message}: {', '.join(notice.names)}")
        self.say(f"Created {copy.key}, {'with' if copy.data else 'without'} data.")
