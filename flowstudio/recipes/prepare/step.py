"""What every step has."""

from typing import Literal

from flowstudio.core.values import Value

OnMisfit = Literal["fail", "set_null"]


class Step(Value):
    enabled: bool = True
    """A disabled step does nothing, and is not checked."""
