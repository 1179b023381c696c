"""Who hears how a scenario's run ended."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from flowstudio.core.names import Name
from flowstudio.core.values import Value

_WORD = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_LABEL = r"[^\W_](?:(?:[^\W_]|-)*[^\W_])?"


def is_host_name(text: str) -> bool:
    try:
        return len(text.encode("idna")) <= 253 and bool(re.fullmatch(r"[\w.-]+", text))
    except UnicodeError:
        return False


def _valid_address(text: str) -> str:
    user, _, domain = text.rpartition("@")
    if not (
        len(text) <= 254
        and "=?" not in user  # Mail programs would decode what follows.
        and re.fullmatch(rf"{_WORD}(\.{_WORD})*", user)
        and is_host_name(domain)
        and all(re.fullmatch(_LABEL, label) for label in domain.split("."))
    ):
        raise ValueError(f'"{text[:80]}" is not a mail address. Write one like ada@example.com')
    return text


MailAddress = Annotated[str, AfterValidator(_valid_address)]
Recipients = Annotated[tuple[MailAddress, ...], Field(max_length=50)]


class Reporter(Value):
    channel: Name
    """A mail server or a webhook that an administrator has set up."""
    when: Literal["failure", "success", "always"] = "failure"
    """An aborted run counts as a failure."""
    to: Recipients = ()
    """For mail: the addresses. By default, the channel's."""
    enabled: bool = True

    def is_due(self, *, succeeded: bool) -> bool:
        return self.enabled and self.when in ("always", "success" if succeeded else "failure")
