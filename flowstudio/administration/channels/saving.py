"""Saving and finding channels."""

from typing import Literal
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models.functions import Lower

from flowstudio.administration.channels.destinations import (
    Destination,
    MailDestination,
    MailServer,
)
from flowstudio.administration.models import Channel
from flowstudio.administration.names import check_name
from flowstudio.administration.sealing import seal
from flowstudio.core.errors import NotFound, Refused, suggestion
from flowstudio.core.values import Value


class NewChannel(Value):
    name: str
    destination: Destination


class ChannelReport(Value):
    name: str
    type: Literal["mail", "webhook"]
    recipients: tuple[str, ...]
    """Of mail, for reporters that name none."""
    mail: MailServer | None = None
    """Only for administrators."""

    @classmethod
    def of(cls, row: Channel, *, in_full: bool) -> "ChannelReport":
        if not (server := mail_server(row)):
            return cls(name=row.name, type="webhook", recipients=())
        shown = server if in_full else None
        return cls(name=row.name, type="mail", recipients=server.recipients, mail=shown)


def mail_server(row: Channel | None) -> MailServer | None:
    return MailServer.model_validate(row.mail) if row and row.mail else None


def all_channels(*, in_full: bool) -> list[ChannelReport]:
    rows = Channel.objects.order_by(Lower("name"))
    return [ChannelReport.of(row, in_full=in_full) for row in rows]


def channel_named(name: str) -> Channel:
    row = Channel.objects.filter(name__iexact=name).first() if name.isprintable() else None
    if row is None:
        hint = suggestion(name, Channel.objects.values_list("name", flat=True))
        advice = hint or " An administrator can add it."
        raise NotFound(f'There is no channel "{name}".{advice}')
    return row


def channel_for(name: str, project: UUID) -> Channel:
    if not (row := channel_named(name)).is_open_to(project):
        raise NotFound(
            f"This project may not use the channel {row.name}. An administrator can allow it."
        )
    return row


def save_channel(new: NewChannel, stored: Channel | None = None) -> Channel:
    check_name(new.name)
    row = drafted(new.destination, stored)
    row.pk, row.name = stored.pk if stored else None, new.name
    row.projects = stored.projects if stored else None
    try:
        with transaction.atomic():
            row.save()
    except IntegrityError:
        raise Refused(f'There is a channel "{new.name}" already.', field="name") from None
    return row


def drafted(destination: Destination, stored: Channel | None) -> Channel:
    """An unsaved row. A stored secret never goes to another server or user."""
    row = Channel(name=stored.name if stored else "")
    if isinstance(destination, MailDestination):
        row.mail = destination.model_dump(mode="json", include=set(MailServer.model_fields))
        row.sealed_secret = _sealed_password(destination, stored)
    elif destination.url:
        row.sealed_secret = seal(destination.url)
    elif stored and not stored.mail:
        row.sealed_secret = stored.sealed_secret
    else:
        raise Refused("Enter the webhook's URL.", field="destination.url")
    return row


def _sealed_password(new: MailDestination, stored: Channel | None) -> str:
    if not new.user:
        if new.password:
            raise Refused("Enter the user whose password this is.", field="destination.user")
        return ""
    if new.password:
        return seal(new.password)
    message = "Enter the user's password, or leave the user empty."
    if new.password is None and stored and (old := mail_server(stored)) and old.user:
        if new.may_get_password_of(old):
            return stored.sealed_secret
        message = "Enter the password again, since the server, its security or the user is new."
    raise Refused(message, field="destination.password")
