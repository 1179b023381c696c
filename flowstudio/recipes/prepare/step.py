"""What every step has."""

from flowstudio.core.values import Value
from flowstudio.recipes.prepare.chain import Chain


class Step(Value):
    enabled: bool = True
    """A disabled step does nothing, and is not checked."""

    def apply(self, chain: Chain) -> None:
        """Extend the query. Raises `Broken` where the settings do not fit."""
        raise NotImplementedError
