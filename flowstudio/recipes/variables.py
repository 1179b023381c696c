"""`${name}` in a recipe's settings."""

import re
from collections.abc import Mapping

from flowstudio.core.nodes import Scalar

REFERENCE = re.compile(r"\$\{([A-Za-z_][\w.]*)\}", re.ASCII)


def as_text(value: Scalar) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def expand(text: str, variables: Mapping[str, Scalar]) -> str:
    return REFERENCE.sub(lambda match: as_text(variables[match[1]]), text)
