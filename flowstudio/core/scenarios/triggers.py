"""What starts a scenario by itself."""

from typing import Annotated, Literal

from pydantic import Field

from flowstudio.core.names import Name
from flowstudio.core.references import Refers
from flowstudio.core.schema import Text
from flowstudio.core.values import UNTAGGED, Value


class ScheduleTrigger(Value):
    type: Literal["schedule"]
    cron: Text
    """Minute, hour, day of month, month and day of week, in the project's time zone."""
    catch_up: Literal["once", "each"] = "once"
    """After a time without a server: one run for the last missed time, or one for each."""


class SourceTrigger(Value):
    """Fires when one of the sources has changed, and then stayed the same for one look."""

    type: Literal["source"]
    sources: Annotated[tuple[Name, ...], Field(min_length=1), Refers(("dataset",))]
    every_seconds: Annotated[int, Field(ge=1, le=86_400)] = 60
    """How often to look."""


Trigger = Annotated[ScheduleTrigger | SourceTrigger, Field(discriminator="type"), UNTAGGED]
