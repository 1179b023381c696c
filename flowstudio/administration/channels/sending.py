"""Sending a message through a channel of either kind."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from flowstudio.administration.channels.destinations import Destination
from flowstudio.administration.channels.faults import Undelivered
from flowstudio.administration.channels.mail import send_mail
from flowstudio.administration.channels.saving import drafted, mail_server
from flowstudio.administration.channels.webhook import post
from flowstudio.administration.models import Channel
from flowstudio.administration.sealing import unseal


@dataclass(frozen=True)
class Message:
    subject: str
    text: str
    payload: Mapping[str, object]
    """What a webhook gets in place of those."""


def send(channel: Channel, message: Message, to: Sequence[str] = ()) -> str:
    """Makes one attempt, without the database. Says where it went, or raises a `DataError`."""
    server = mail_server(channel)
    what = f"The {'password' if server else 'URL'} of the channel {channel.name}"
    secret = unseal(channel.sealed_secret, what)
    if server is None:
        post(secret, message.payload)
        return "The webhook took the message."
    recipients = list(dict.fromkeys(to or server.recipients))
    if not recipients:
        raise Undelivered("Neither the reporter nor its channel names a recipient.")
    refused = send_mail(server, secret, recipients, message.subject, message.text)
    said = f"Sent to {', '.join(each for each in recipients if each not in refused)}."
    return f"{said} The mail server refused {', '.join(refused)}." if refused else said


def send_test(destination: Destination, stored: Channel | None, to: Sequence[str] = ()) -> str:
    """Saves nothing. Mail that has no other recipient goes to its sender."""
    channel = drafted(destination, stored)
    if server := mail_server(channel):
        to = to or server.recipients or [server.sender]
    text = "This is a test from Flow Studio. Reports of scenarios will arrive in the same way."
    return send(channel, Message("A test from Flow Studio", text, {"text": text, "test": True}), to)
