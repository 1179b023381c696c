from argparse import ArgumentParser
from typing import Any

from flowstudio.accounts.managing import account_named
from flowstudio.core.errors import Refused
from flowstudio.framework.commands import Verb
from flowstudio.projects.access import ROLES
from flowstudio.projects.members import members_of, remove_member, set_role
from flowstudio.projects.models import Project, find_project


class Command(Verb):
    help = "List a project's members, give an account a role in it, or remove one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("action", nargs="?", default="list", choices=("list", "set", "remove"))
        parser.add_argument("name", nargs="?")
        parser.add_argument("role", nargs="?", choices=ROLES)
        parser.add_argument("--json", action="store_true", help="list as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        action, name, role = options["action"], options["name"], options["role"]
        if action == "list":
            self._list(project, options["json"])
        elif action == "set":
            if not role:
                raise Refused(f"Write: flowstudio members {project.key} set NAME {'|'.join(ROLES)}")
            member = set_role(project, account_named(name), role)
            self.say(f"{member.username} has the role {role} in {project.key}.")
        elif not name or role:
            raise Refused(f"Write: flowstudio members {project.key} remove NAME")
        else:
            remove_member(project, user := account_named(name))
            self.say(f"Removed {user.username} from {project.key}.")

    def _list(self, project: Project, as_json: bool) -> None:
        members = members_of(project)
        if as_json:
            self.print_json([each.plain() for each in members])
            return
        for each in members:
            state = "" if each.active else "\tdeactivated"
            self.stdout.write(f"{each.username}\t{each.role}{state}")
        if not members:
            self.say(f"{project.key} has no members, so only administrators see it.")
