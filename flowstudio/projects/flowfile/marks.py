"""`keep_type` and `stored_as` for the columns whose entries in a flow file leave them out."""

from contextlib import suppress

from flowstudio.core.errors import DataError
from flowstudio.core.nodes import Item, ProjectSettings
from flowstudio.core.schema import Column, Schema, shape, updated
from flowstudio.projects.models import Project
from flowstudio.projects.origins import origin_of


def with_marks(project: Project, item: Item, old: Item | None, settings: ProjectSettings) -> Item:
    """`item` has the columns that the file wrote, and `old` is what the project has so far."""
    assert item.columns
    before = _predecessors((old and old.columns) or (), item.columns)
    columns = [_with_stored_as(each, before.get(each.name)) for each in item.columns]
    if item.source:
        known = before if old and old.source else {}
        undecided = {each.name for each in columns if "keep_type" not in each.model_fields_set}
        detected: dict[str, str] = {}
        if undecided - known.keys():
            with suppress(DataError):
                detected = dict(shape(origin_of(project, item, settings).detect().schema))

        def deliberate(column: Column) -> bool:
            if was := known.get(column.name):
                return was.keep_type or was.type != column.type
            return detected.get(column.name) != column.type

        columns = [c.but(keep_type=deliberate(c)) if c.name in undecided else c for c in columns]
    return item.but(columns=updated(None, tuple(columns)))


def _with_stored_as(column: Column, was: Column | None) -> Column:
    if was is None or "stored_as" in column.model_fields_set or was.identity == column.name:
        return column
    return column.but(stored_as=was.identity)


def _predecessors(declared: Schema, written: Schema) -> dict[str, Column]:
    """By a written column's name: the declared one that it stands for."""
    found: dict[str, Column] = {}
    ways = ("stored_as", "identity"), ("stored_as", "name"), ("name", "name"), ("name", "identity")
    for own, theirs in ways:
        claimed = {each.name for each in found.values()}
        free = {getattr(each, theirs): each for each in declared if each.name not in claimed}
        for column in written:
            if column.name not in found and (match := free.get(getattr(column, own))):
                found[column.name] = match
    return found
