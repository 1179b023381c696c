"""`${name}` in a recipe's settings, and in specs."""

import re
from collections.abc import Mapping

REFERENCE = re.compile(r"\$\{([A-Za-z_][\w.]*)\}", re.ASCII)
PARTITION = "partition."
"""Before a dimension's name, in the variable that holds a recipe's target."""


class StandIn(str):
    """A discrete dimension's value while only a schema is sought. It fits any column."""

    __slots__ = ()


def as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def expand(text: str, variables: Mapping[str, object]) -> str:
    return REFERENCE.sub(lambda match: as_text(variables[match[1]]), text)
