"""Partitions: how they are named, and which of an input's a recipe reads for one of its own."""

from flowstudio.core.partitions.ids import WHOLE, Slice

__all__ = ["WHOLE", "Slice"]
