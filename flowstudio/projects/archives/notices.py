"""What to tell whoever made a copy of a project, before they build it."""

from collections.abc import Iterable, Iterator
from typing import Literal

from flowstudio.administration.models import Connection
from flowstudio.core.errors import DataError
from flowstudio.core.flow import Flow
from flowstudio.core.sources import FilesSource, SqlSource
from flowstudio.core.values import Value
from flowstudio.projects.allowed_folders import confinement_of
from flowstudio.projects.archives.disarming import Disarmed
from flowstudio.projects.archives.layout import uploads_of
from flowstudio.projects.models import Project
from flowstudio.projects.python_permission import code_in
from flowstudio.recipes import settings_of
from flowstudio.recipes.write_table import WriteTableSettings

Kind = Literal[
    "turned_off",
    "scenarios_off",
    "missing_connections",
    "closed_paths",
    "missing_uploads",
    "python",
]

_MESSAGES: dict[Kind, str] = {
    "turned_off": "These recipes no longer write to their tables. Open one to turn it on again",
    "scenarios_off": "The triggers and reporters of these scenarios are off. Open one to turn "
    "them on again",
    "missing_connections": "These connections are not set up here, or not for this project. An "
    "administrator can change that",
    "closed_paths": "Sources may not read these paths until an administrator allows their folders",
    "missing_uploads": "The uploaded files of these datasets are missing. Upload them again",
    "python": "These recipes hold Python code, which can do all that the server can. Read it "
    "before you build",
}


class CopyNotice(Value):
    kind: Kind
    message: str
    """To be followed by the names."""
    names: list[str]


def notices_for(project: Project, disarmed: Disarmed) -> list[CopyNotice]:
    flow, root = disarmed.flow, project.store.root
    known = {each.name.lower() for each in Connection.objects.all() if each.is_open_to(project.uid)}
    found: dict[Kind, Iterable[str]] = {
        "turned_off": (each.name for each in disarmed.recipes),
        "scenarios_off": (each.name for each in disarmed.scenarios),
        "missing_connections": (name for name in _connections(flow) if name.lower() not in known),
        "closed_paths": _closed_paths(project, flow),
        "missing_uploads": (
            name for name, _, file in uploads_of(flow) if not (root / file).exists()
        ),
        "python": (each.recipe.name for each in code_in(flow)),
    }
    return [
        CopyNotice(kind=kind, message=_MESSAGES[kind], names=names)
        for kind, each in found.items()
        if (names := sorted({*each}))
    ]


def _connections(flow: Flow) -> Iterator[str]:
    for item in flow.items.values():
        if isinstance(item.source, SqlSource):
            yield item.source.connection
    for settings in map(settings_of, flow.recipes.values()):
        if isinstance(settings, WriteTableSettings) and settings.connection:
            yield settings.connection


def _closed_paths(project: Project, flow: Flow) -> Iterator[str]:
    confinement = confinement_of(project)
    sources = (each.source for each in flow.items.values() if isinstance(each.source, FilesSource))
    for path in (path for each in sources for path in (each.path, each.marker) if path):
        try:
            confinement.check(path)
        except DataError:
            yield path
