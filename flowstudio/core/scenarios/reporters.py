"""Who hears how a scenario's run ended."""

from typing import Literal

from flowstudio.core.names import Name
from flowstudio.core.schema import Text
from flowstudio.core.values import Value


class Reporter(Value):
    channel: Name
    """A mail server or a webhook that an administrator has set up."""
    when: Literal["failure", "success", "always"] = "failure"
    to: tuple[Text, ...] = ()
    """For mail: the addresses. By default, the channel's."""
    enabled: bool = True
