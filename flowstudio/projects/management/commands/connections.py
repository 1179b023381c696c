from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any, get_args

from django.db import transaction
from django.db.models.functions import Lower

from flowstudio.administration.addresses import HIDDEN, SslMode, entered_as, parts_of
from flowstudio.administration.connections import (
    ConnectionReport,
    NewConnection,
    connection_named,
    save_connection,
    try_connection,
)
from flowstudio.administration.models import Connection
from flowstudio.core.errors import Refused
from flowstudio.core.storable import check_storable
from flowstudio.core.values import refusing_invalid
from flowstudio.framework.commands import Verb, printable, read_secret
from flowstudio.projects.connection_uses import uses_of
from flowstudio.projects.management.reserving import (
    add_project_flags,
    apply_project_flags,
    check_project_flags,
    project_cells,
)
from flowstudio.projects.reserving import reserved_for

_POSTGRES = ("host", "port", "database", "user", "ssl_mode")


class Command(Verb):
    help = "List, add, edit, test or remove connections to databases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = ("list", "add", "edit", "test", "remove")
        parser.add_argument("action", nargs="?", default="list", choices=actions)
        parser.add_argument("name", nargs="?")
        postgres = parser.add_argument_group("PostgreSQL")
        postgres.add_argument("--host")
        postgres.add_argument("--port", type=int)
        postgres.add_argument("--database")
        postgres.add_argument("--user")
        postgres.add_argument("--ssl-mode", choices=get_args(SslMode))
        parser.add_argument("--sqlite", metavar="FILE")
        parser.add_argument("--url", help="for SQLAlchemy. With -, it is read as a password is")
        parser.add_argument(
            "--ask-password", action="store_true", help="from a prompt, or from standard input"
        )
        parser.add_argument("--allow-writes", action=BooleanOptionalAction)
        add_project_flags(parser)
        parser.add_argument("--rename", metavar="NEW")
        parser.add_argument("--force", action="store_true", help="even if projects use the name")
        parser.add_argument("--json", action="store_true", help="list as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        action, name = options["action"], options["name"]
        check_project_flags(options)
        if action == "list":
            self._list(options["json"])
        elif action == "test":
            stored = connection_named(name) if name else None
            self.say(try_connection(_settings(options, stored), stored))
        elif not name:
            raise Refused(f"Name the connection: flowstudio connections {action} NAME")
        elif action == "remove":
            stored = connection_named(name)
            _check_unused(stored, options["force"])
            stored.delete()
            self.say(f"Removed {stored.name}.")
        else:
            stored = connection_named(name) if action == "edit" else None
            if stored and (options["rename"] or name).casefold() != name.casefold():
                _check_unused(stored, options["force"])
            new = _settings(options, stored)
            with transaction.atomic():
                apply_project_flags(save_connection(new, stored), options)
            self.say(f"Saved {new.name}. Try it with: flowstudio connections test {new.name}")

    def _list(self, as_json: bool) -> None:
        rows = Connection.objects.order_by(Lower("name"))
        if as_json:
            self.print_json(
                [
                    ConnectionReport.of(row, in_full=True).plain() | {"projects": reserved_for(row)}
                    for row in rows
                ]
            )
            return
        for row in rows:
            access = "reads and writes" if row.allow_writes else "reads"
            self.stdout.write(
                "\t".join([row.name, printable(row.url), access, *project_cells(row)])
            )
        if not rows:
            self.say("There are no connections.")


def _settings(options: dict[str, Any], stored: Connection | None) -> NewConnection:
    """What is not given stays as it is stored."""
    allow_writes = options["allow_writes"]
    fields = {
        "name": options["rename"] or (stored.name if stored else options["name"] or ""),
        "address": _address(options, entered_as(stored.url).plain() if stored else {}),
        "password": read_secret("Password") if options["ask_password"] else None,
        "allow_writes": bool(stored and stored.allow_writes)
        if allow_writes is None
        else allow_writes,
    }
    check_storable(fields)
    with refusing_invalid():
        settings = NewConnection.model_validate(fields)
    if options["url"] not in (None, "-"):
        parts = parts_of(settings.address)
        if parts.password or {*parts.secret_options.values()} - {HIDDEN}:
            raise Refused(
                "Other users of this computer can see a password in an argument. Leave it out "
                "and add --ask-password, or write --url - to be asked for the whole URL."
            )
    return settings


def _address(options: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
    postgres = {key: options[key] for key in _POSTGRES if options[key] is not None}
    given = sum(map(bool, (postgres, options["sqlite"], options["url"])))
    if given > 1 or not (given or stored):
        raise Refused("Give either --host with --database and --user, or --sqlite, or --url.")
    if postgres:
        return (stored if stored.get("type") == "postgresql" else {"type": "postgresql"}) | postgres
    if options["sqlite"]:
        return {"type": "sqlite", "path": str(Path(options["sqlite"]).absolute())}
    if url := options["url"]:
        return {"type": "url", "url": read_secret("URL") if url == "-" else url}
    return stored


def _check_unused(connection: Connection, force: bool) -> None:
    if not force and (uses := uses_of(connection.name)):
        names = ", ".join(f"{each.name} in {each.project}" for each in uses)
        raise Refused(
            f"{connection.name} is used by {names}. They would fail until a connection has that "
            "name again. Add --force to go on."
        )
