"""What every step has."""

from collections.abc import Collection

from flowstudio.core.schema import Schema
from flowstudio.core.values import Value
from flowstudio.recipes.prepare.chain import Chain


class Step(Value):
    enabled: bool = True
    """A disabled step does nothing, and is not checked."""

    def apply(self, chain: Chain) -> None:
        """Extend the query. Raises `Broken` where the settings do not fit."""
        raise NotImplementedError

    def removes(self, name: str) -> bool:
        """Whether its settings say that a column of that name ends here."""
        return False

    def names_as_values(self, columns: Schema) -> Collection[str]:
        """The columns whose names it puts into cells, so that a rename would change those."""
        return ()
