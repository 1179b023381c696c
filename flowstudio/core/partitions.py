"""Partitions. Versions, plans and activities all address an item's data through one."""

from typing import NamedTuple

WHOLE = ""
"""The id of an unpartitioned item's one partition."""


class Slice(NamedTuple):
    """One partition of one item."""

    item: str
    partition: str = WHOLE
