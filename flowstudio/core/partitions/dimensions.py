"""How an item is partitioned."""

import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from flowstudio.core.partitions.ids import WHOLE, id_of, split, unescape
from flowstudio.core.partitions.periods import Period, ordinal_of
from flowstudio.core.schema import Text, repeated
from flowstudio.core.values import Value, digest


def _valid_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,49}", name):
        raise ValueError(
            f'"{name}" cannot name a dimension. Use up to 50 letters, digits and _, '
            "and no digit first"
        )
    return name


def usable_name(text: str) -> str:
    """A dimension's name that resembles any text."""
    name = re.sub(r"\W+", "_", text, flags=re.ASCII).strip("_")[:49] or "value"
    return f"_{name}" if name[0].isdigit() else name


class Dimension(Value):
    name: Annotated[str, AfterValidator(_valid_name)]
    period: Period | None = None
    """Without one, the dimension is discrete: any text is a value."""
    column: Annotated[Text, Field(min_length=1)] | None = None
    """What a source without a pattern, or a redispatch, splits by. By default the name."""

    def part_for(self, value: str | None) -> str:
        """A value as it stands in an id. Raises `ValueError` if it cannot be one of this."""
        if self.period and value is not None:
            ordinal_of(self.period, value)
        return id_of([value])

    def admits(self, value: str | None) -> bool:
        try:
            self.part_for(value)
        except ValueError:
            return False
        return True


def _compatible(dimensions: tuple[Dimension, ...]) -> tuple[Dimension, ...]:
    if not 1 <= len(dimensions) <= 10:
        raise ValueError("should number from 1 to 10")
    if name := repeated(each.name for each in dimensions):
        raise ValueError(f'has two dimensions named "{name}"')
    if len(timed := [each.name for each in dimensions if each.period]) > 1:
        raise ValueError(f"only one may have a period, and {' and '.join(timed)} do")
    return dimensions


class Partitioning(Value):
    dimensions: Annotated[tuple[Dimension, ...], AfterValidator(_compatible)]
    missing_as_empty: bool = False
    """Whether recipes read a partition that does not exist as one without rows."""


def layout_of(dimensions: Sequence[Dimension]) -> str:
    """A digest of what must stay the same for ids to keep their meaning."""
    return digest([(each.name, each.period) for each in dimensions]) if dimensions else ""


def time_position(dimensions: Sequence[Dimension]) -> int | None:
    return next((position for position, each in enumerate(dimensions) if each.period), None)


def fits(partition: str, dimensions: Sequence[Dimension]) -> bool:
    """Whether an id has the form that these dimensions give."""
    parts = split(partition)
    return (
        partition != WHOLE
        and len(parts) == len(dimensions)
        and all(each.admits(unescape(part)) for part, each in zip(parts, dimensions, strict=True))
    )


def described(dimensions: Sequence[Dimension]) -> str:
    """As in "it is …"."""
    labels = [
        f"{each.name} ({each.period}s)" if each.period not in (None, each.name) else each.name
        for each in dimensions
    ]
    return f"partitioned by {' and '.join(labels)}" if labels else "not partitioned"
