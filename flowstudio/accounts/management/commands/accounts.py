from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.db import transaction

from flowstudio.accounts import managing
from flowstudio.accounts.managing import Account, AccountSettings, NewAccount
from flowstudio.core.errors import Refused
from flowstudio.core.storable import check_storable
from flowstudio.core.values import refusing_invalid
from flowstudio.framework.commands import Verb, read_secret


class Command(Verb):
    help = "List, add, edit or remove accounts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = ("list", "add", "edit", "remove")
        parser.add_argument("action", nargs="?", default="list", choices=actions)
        parser.add_argument("name", nargs="?")
        parser.add_argument(
            "--ask-password", action="store_true", help="from a prompt, or from standard input"
        )
        parser.add_argument("--administrator", action=BooleanOptionalAction)
        parser.add_argument("--writes-python", action=BooleanOptionalAction)
        parser.add_argument("--active", action=BooleanOptionalAction)
        parser.add_argument("--json", action="store_true", help="list as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        action, name = options["action"], options["name"]
        if action == "list":
            self._list(options["json"])
        elif not name:
            raise Refused(f"Name the account: flowstudio accounts {action} NAME")
        elif action == "remove":
            managing.delete_account(user := managing.account_named(name))
            self.say(f"Removed {user.username}.")
        else:
            self._save(name, options, is_new=action == "add")

    def _save(self, name: str, options: dict[str, Any], *, is_new: bool) -> None:
        user = None if is_new else managing.account_named(name)
        password = read_secret("Password") if options["ask_password"] else None
        check_storable(fields := {"username": name, "password": password})
        with refusing_invalid():
            new = NewAccount.model_validate(fields)
        settings = AccountSettings(**{key: options[key] for key in AccountSettings.model_fields})
        with transaction.atomic():
            if user is None:
                user = managing.create_account(new)
            elif password is not None:
                managing.set_password(user, password)
            managing.change_account(user, settings)
        self.say(f"Saved {user.username}.")
        if is_new and password is None:
            self.say(f"Give it a password with: flowstudio accounts edit {name} --ask-password")

    def _list(self, as_json: bool) -> None:
        accounts = managing.list_accounts(in_full=True)
        if as_json:
            self.print_json([each.plain() for each in accounts])
            return
        for each in accounts:
            self.stdout.write(f"{each.username}\t{_standing(each)}".rstrip())
        if not accounts:
            self.say("There are no accounts.")


def _standing(account: Account) -> str:
    words = {
        "administrator": account.administrator,
        "writes Python": account.writes_python and not account.administrator,
        "no password": not account.has_password,
        "deactivated": not account.active,
    }
    return ", ".join(word for word, holds in words.items() if holds)
