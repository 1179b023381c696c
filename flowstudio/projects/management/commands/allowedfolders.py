from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from flowstudio.core.errors import Refused
from flowstudio.framework.commands import Verb, printable
from flowstudio.projects import allowed_folders


class Command(Verb):
    help = "List, add or remove the server's folders that sources may read."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", nargs="?", default="list", choices=("list", "add", "remove"))
        parser.add_argument("folder", nargs="?")
        parser.add_argument("--project", help="add or remove it for this project only")
        parser.add_argument("--json", action="store_true", help="list as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        action, project = options["action"], options["project"]
        if project is not None and action == "list":
            raise Refused("--project goes only with add and remove.")
        if action == "list":
            self._list(options["json"])
            return
        if not options["folder"]:
            raise Refused(f"Name the folder: flowstudio allowedfolders {action} FOLDER")
        folder = str(Path(options["folder"]).absolute())
        if action == "add":
            path = allowed_folders.allow(folder, project).path
            self.say(f"{project or 'All projects'} may read {path}.")
        else:
            allowed_folders.revoke(folder, project)
            self.say(f"Removed {folder}.")

    def _list(self, as_json: bool) -> None:
        grants = allowed_folders.grants()
        if as_json:
            self.print_json([each.plain() for each in grants])
            return
        for each in grants:
            whom = f"project {each.project}" if each.project else "all projects"
            self.stdout.write(f"{printable(each.path)}\t{whom}{'' if each.exists else ', missing'}")
        if not grants:
            self.say("No folder is allowed.")
