"""Where a channel sends to, as administrators enter it."""

import re
from contextlib import suppress
from ipaddress import ip_address
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, StringConstraints

from flowstudio.core.scenarios.reporters import MailAddress, Recipients, is_host_name
from flowstudio.core.values import UNTAGGED, Value

Security = Literal["starttls", "tls", "none"]
_PORTS: dict[Security, int] = {"starttls": 587, "tls": 465, "none": 25}


def _is_host(text: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(text))
    return is_host_name(text)


def _valid_host(text: str) -> str:
    host = text.strip().removeprefix("[").removesuffix("]")
    if not _is_host(host):
        raise ValueError("should be only a name or IP address, such as smtp.example.com")
    return host


def _valid_login(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise ValueError("can have only ASCII letters, digits, signs and spaces")
    return text


def _valid_url(text: str) -> str:
    """Its complaints never quote the URL."""
    if not re.match(r"https?://", text, re.IGNORECASE):
        raise ValueError("should start with https:// or http://")
    if not text.isprintable() or " " in text:
        raise ValueError("cannot have spaces or line breaks")
    with suppress(ValueError):
        parts = urlsplit(text)
        if _is_host(parts.hostname or "") and parts.port != 0:
            return text
    raise ValueError("should name a host, and a port only from 1 to 65535")


_Login = Annotated[str, Field(max_length=4000), AfterValidator(_valid_login)]
_Url = Annotated[
    str, StringConstraints(strip_whitespace=True, max_length=4000), AfterValidator(_valid_url)
]


class MailServer(Value):
    host: Annotated[str, AfterValidator(_valid_host)]
    port: Annotated[int, Field(ge=1, le=65535)] | None = None
    """By default 587, 465 or 25, to match `security`."""
    security: Security = "starttls"
    user: _Login = ""
    """Empty for a server that asks for no password."""
    sender: MailAddress
    recipients: Recipients = ()
    """For reporters that name none."""

    @property
    def used_port(self) -> int:
        return self.port or _PORTS[self.security]

    def may_get_password_of(self, old: "MailServer") -> bool:
        same = (self.host.lower(), self.used_port) == (old.host.lower(), old.used_port)
        exposed = self.security == "none" and old.security != "none"
        return same and self.user == old.user and not exposed


class MailDestination(MailServer):
    type: Literal["mail"]
    password: _Login | None = Field(None, repr=False)
    """Null keeps the stored one, as long as the server and the user stay."""


class WebhookDestination(Value):
    type: Literal["webhook"]
    url: _Url | None = Field(None, repr=False)
    """A secret. Null keeps the stored one."""


Destination = Annotated[MailDestination | WebhookDestination, Field(discriminator="type"), UNTAGGED]
