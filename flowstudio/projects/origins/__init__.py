"""The kinds of source, behind one interface."""

from collections.abc import Collection, Iterable

from flowstudio.core.nodes import Item, ProjectSettings
from flowstudio.projects.models import Project
from flowstudio.projects.origins.base import Occasion, Origin
from flowstudio.projects.origins.database import DatabaseOrigin
from flowstudio.projects.origins.files import FileOrigin

__all__ = ["Occasion", "Origin", "origin_of", "rows_of"]

_KINDS: dict[str, type[Origin]] = {"upload": FileOrigin, "files": FileOrigin, "sql": DatabaseOrigin}


def origin_of(
    project: Project,
    item: Item,
    settings: ProjectSettings,
    occasion: Occasion | None = None,
    only: Collection[str] | None = None,
) -> Origin:
    assert item.source
    return _KINDS[item.source.type](project, item, settings, occasion or Occasion(), only)


def rows_of(origins: Iterable[Origin]) -> dict[str, dict[str, int | None]]:
    """For readable sources, by item and partition. None where it is not yet known."""
    alike: dict[type[Origin], list[Origin]] = {}
    for each in origins:
        alike.setdefault(type(each), []).append(each)
    return {item: rows for kind, some in alike.items() for item, rows in kind.rows(some).items()}
