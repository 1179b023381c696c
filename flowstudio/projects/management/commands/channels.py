from argparse import ArgumentParser
from typing import Any, get_args

from django.db import transaction

from flowstudio.administration.channels.api import ChannelTrial
from flowstudio.administration.channels.destinations import Security
from flowstudio.administration.channels.saving import (
    NewChannel,
    all_channels,
    channel_named,
    save_channel,
)
from flowstudio.administration.channels.sending import send_test
from flowstudio.administration.models import Channel
from flowstudio.core.errors import Refused
from flowstudio.core.storable import check_storable
from flowstudio.core.values import refusing_invalid
from flowstudio.framework.commands import Verb, read_secret
from flowstudio.projects.channel_uses import scenarios_using
from flowstudio.projects.management.reserving import (
    add_project_flags,
    apply_project_flags,
    check_project_flags,
    project_cells,
)
from flowstudio.projects.reserving import reserved_for

_MAIL = ("host", "port", "security", "user", "sender", "recipients")


def _addresses(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


class Command(Verb):
    help = "List, add, edit, test or remove the mail servers and webhooks that scenarios report to."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = ("list", "add", "edit", "test", "remove")
        asked = "from a prompt, or from standard input"
        parser.add_argument("action", nargs="?", default="list", choices=actions)
        parser.add_argument("name", nargs="?")
        mail = parser.add_argument_group("mail")
        mail.add_argument("--host")
        mail.add_argument("--port", type=int, help="default: 587, 465 or 25, to match --security")
        mail.add_argument("--security", choices=get_args(Security), help="default: starttls")
        mail.add_argument("--user")
        mail.add_argument("--ask-password", action="store_true", help=asked)
        mail.add_argument("--sender", metavar="ADDRESS")
        mail.add_argument(
            "--recipients", type=_addresses, metavar="A,B", help="for reporters that name none"
        )
        mail.add_argument("--to", type=_addresses, metavar="A,B", help="who gets the test")
        webhook = parser.add_argument_group("webhook")
        webhook.add_argument("--ask-url", action="store_true", help=asked)
        add_project_flags(parser)
        parser.add_argument("--rename", metavar="NEW")
        parser.add_argument("--force", action="store_true", help="even if scenarios use the name")
        parser.add_argument("--json", action="store_true", help="list as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        action, name = options["action"], options["name"]
        check_project_flags(options)
        if options["to"] and action != "test":
            raise Refused("--to is for a test. Default recipients are set with --recipients.")
        if action == "list":
            self._list(options["json"])
        elif action == "test":
            stored = channel_named(name) if name else None
            with refusing_invalid():
                trial = ChannelTrial(
                    destination=_destination(options, stored), to=options["to"] or ()
                )
            self.say(send_test(trial.destination, stored, trial.to))
        elif not name:
            raise Refused(f"Name the channel: flowstudio channels {action} NAME")
        elif action == "remove":
            stored = channel_named(name)
            _check_unused(stored, options["force"])
            stored.delete()
            self.say(f"Removed {stored.name}.")
        else:
            stored = channel_named(name) if action == "edit" else None
            wanted = options["rename"] or (stored.name if stored else name)
            if stored and wanted.casefold() != name.casefold():
                _check_unused(stored, options["force"])
            with refusing_invalid():
                new = NewChannel(name=wanted, destination=_destination(options, stored))
            with transaction.atomic():
                apply_project_flags(save_channel(new, stored), options)
            self.say(f"Saved {wanted}. Try it with: flowstudio channels test {wanted}")

    def _list(self, as_json: bool) -> None:
        channels = all_channels(in_full=True)
        if as_json:
            self.print_json(
                [
                    each.plain() | {"projects": reserved_for(channel_named(each.name))}
                    for each in channels
                ]
            )
            return
        for each in channels:
            cells = [each.name, each.type]
            if each.mail:
                cells += [f"{each.mail.host}:{each.mail.used_port}", ",".join(each.recipients)]
            self.stdout.write("\t".join(cells + project_cells(channel_named(each.name))))
        if not channels:
            self.say("There are no channels.")


def _destination(options: dict[str, Any], stored: Channel | None) -> Any:
    """What is not given stays as it is stored."""
    mail = {key: options[key] for key in _MAIL if options[key] is not None}
    for_mail = bool(mail or options["ask_password"])
    if for_mail == options["ask_url"] and (for_mail or not stored):
        raise Refused("Give either --host and --sender for mail, or --ask-url for a webhook.")
    kept = stored.mail if stored and stored.mail else {}
    fields: dict[str, Any]
    if options["ask_url"]:
        fields = {"type": "webhook", "url": read_secret("URL")}
    elif for_mail or kept:
        password = read_secret("Password") if options["ask_password"] else None
        fields = {**kept, **mail, "type": "mail", "password": password}
    else:
        fields = {"type": "webhook"}
    check_storable(fields)
    return fields


def _check_unused(channel: Channel, force: bool) -> None:
    if not force and (uses := scenarios_using(channel.name)):
        names = ", ".join(f"{each.name} in {each.project}" for each in uses)
        raise Refused(
            f"{channel.name} is used by {names}. Their reports would not be sent until a channel "
            "has that name again. Add --force to go on."
        )
