"""From a flow file to a Flow, keeping the ids of the nodes that exist."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from flowstudio.core.errors import Refused, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.names import new_id
from flowstudio.core.nodes import (
    Described,
    Input,
    Item,
    ItemKind,
    Node,
    ProjectSettings,
    Recipe,
    Routine,
    Scenario,
    Zone,
    default_rebuild,
)
from flowstudio.core.references import Pointer, repointed
from flowstudio.core.sources import FilesSource, Source
from flowstudio.core.values import refusing_invalid
from flowstudio.projects.allowed_folders import granting
from flowstudio.projects.editing import change_flow, checked, create_project, delete_project
from flowstudio.projects.flowfile.document import (
    DatasetEntry,
    FlowFile,
    ItemEntry,
    NodeEntry,
    ScenarioEntry,
)
from flowstudio.projects.flowfile.marks import with_marks
from flowstudio.projects.flows import Loaded
from flowstudio.projects.models import Change, Project, find_project
from flowstudio.projects.sources import with_file_column, with_pattern_columns
from flowstudio.storage.confinement import lies_in


def apply_file(
    file: FlowFile,
    folder: Path,
    summary: str,
    status: Change.Status = Change.Status.DONE,
    *,
    grant: bool = False,
) -> tuple[Project, Change | None]:
    """Relative paths in the file start at `folder`.

    With `grant`, which is for the command line alone, the project may read that folder from now
    on, if the file has a source there.
    """
    project = Project.objects.filter(key=file.key).first()
    created = None
    if project is None:
        empty = Flow(ProjectSettings(name=file.name or file.key), {})
        checked(flow_from(file, folder, empty))  # A bad file must not leave a project behind.
        with suppress(Refused):  # Another command created it meanwhile.
            created = create_project(file.key, empty.settings)
        project = find_project(file.key)

    def edit(current: Loaded) -> Flow:
        flow = flow_from(file, folder, current.flow)
        written = {name for name, entry in file.datasets.items() if entry.columns}
        return flow.with_nodes(
            with_marks(project, item, current.flow.items.get(item.id), flow.settings)
            for item in flow.items.values()
            if item.kind == "dataset" and item.name in written
        )

    try:
        with granting(project, folder if grant and _reads_from(file, folder) else None):
            return project, change_flow(project, None, summary, edit, status)
    except Refused:  # Some faults show only with the sources' schemas.
        if created and not created.changes.exists():
            delete_project(created)
        raise


def _reads_from(file: FlowFile, folder: Path) -> bool:
    entries = (*file.datasets.values(), *file.folders.values())
    sources = (_anchored(getattr(each, "source", None), folder) for each in entries)
    return any(
        lies_in(Path(path), [folder.resolve()])
        for each in sources
        if isinstance(each, FilesSource)
        for path in filter(None, (each.path, each.marker))
    )


def flow_from(file: FlowFile, folder: Path, current: Flow) -> Flow:
    sections: dict[ItemKind, Mapping[str, ItemEntry]] = {
        "dataset": file.datasets,
        "folder": file.folders,
        "model": file.models,
    }
    zones = [
        Zone(kind="zone", title=entry.name, **common)
        for entry, common, _ in _matched("zone", file.zones, current)
    ]
    zone_ids = _Ids("zone", zones)
    items = []
    for kind, section in sections.items():
        for entry, common, old in _matched(kind, section, current):
            place = f"{kind}s.{common['name']}"
            if entry.zone:
                common["zone"] = zone_ids.find(entry.zone, f"{place}.zone")
            if isinstance(entry, DatasetEntry):
                common["checks"], common["virtual"] = entry.checks, entry.virtual
                common["source"] = _anchored(entry.source, folder)
                common["schema"] = entry.columns or (old.columns if isinstance(old, Item) else None)
            with refusing_invalid(place):
                rebuild = entry.rebuild or default_rebuild(kind)
                item = Item(kind=kind, rebuild=rebuild, partitioning=entry.partitioning, **common)
            if item.columns and not entry.columns and _has_new_pattern(item, old):
                item = item.but(columns=with_pattern_columns(item, item.columns))
            if item.columns and not entry.columns and _has_new_file_column(item, old):
                item = item.but(columns=with_file_column(item, item.columns))
            items.append(item)
    item_ids = _Ids("dataset, folder or model", items)
    recipes = []
    for entry, common, _ in _matched("recipe", file.recipes, current):
        place = f"recipes.{common['name']}"
        inputs = tuple(
            Input(item=item_ids.find(each.item, f"{place}.inputs"), alias=each.alias or each.item)
            for each in entry.inputs
        )
        outputs = tuple(item_ids.find(each, f"{place}.outputs") for each in entry.outputs)
        links = {"inputs": inputs, "outputs": outputs, "settings": entry.settings}
        links["engine"] = entry.engine
        links["dependencies"] = {
            item_ids.find(name, f"{place}.dependencies"): given
            for name, given in entry.dependencies.items()
            if given
        }
        recipes.append(Recipe(kind="recipe", type=entry.type, **links, **common))
    settings = ProjectSettings(
        name=file.name or current.settings.name,
        description=file.description,
        timezone=file.timezone,
        variables=file.variables,
        engine=file.engine,
    )
    scenarios = [
        Scenario(kind="scenario", **{k: getattr(entry, k) for k in Routine.model_fields} | common)
        for entry, common, _ in _matched("scenario", file.scenarios, current)
    ]
    nodes: list[Node] = [*zones, *items, *recipes, *scenarios]

    ids: dict[object, _Ids] = {}

    def to_id(pointer: Pointer) -> str:
        if (kinds := pointer.to.kinds) not in ids:
            ids[kinds] = _Ids(pointer.to.what, (each for each in nodes if each.kind in kinds))
        return ids[kinds].find(pointer.node, pointer.field)

    linked = [repointed(each, to_id, f"scenarios.{each.name}") for each in scenarios]
    with_checks = [repointed(each, to_id, f"datasets.{each.name}") for each in items if each.checks]
    return Flow.of(settings, [*nodes, *linked, *with_checks])


def _has_new_file_column(item: Item, old: object) -> bool:
    before = old.source if isinstance(old, Item) else None
    return getattr(item.source, "file_column", None) != getattr(before, "file_column", None)


def _has_new_pattern(item: Item, old: Node | None) -> bool:
    if not isinstance(old, Item) or old.source is None:
        return True
    return old.source.pattern is None or old.dimensions != item.dimensions


def _matched(
    kind: str, section: Mapping[str, NodeEntry | ScenarioEntry], current: Flow
) -> Iterable[tuple[Any, dict[str, Any], Node | None]]:
    """Each entry, the fields that all nodes have, and the node that it stands for, if any."""
    free = {node.name.casefold(): node for node in current.nodes.values() if node.kind == kind}
    written = {name.casefold() for name in section}
    matches: dict[str, Node] = {}
    for name, entry in section.items():
        former = (entry.renamed_from or "").casefold()
        # Once applied, a rename is history, even if a new node has taken the former name.
        applied = name.casefold() in free and former in written
        if former in free and not applied:
            matches[name] = free.pop(former)
    for name, entry in section.items():
        old = matches.get(name) or free.pop(name.casefold(), None)
        common: dict[str, Any] = {"description": entry.description, "tags": entry.tags}
        if isinstance(entry, Described):
            common["position"] = entry.position or getattr(old, "position", None)
        yield entry, {"id": old.id if old else new_id(), "name": name, **common}, old


class _Ids:
    def __init__(self, what: str, nodes: Iterable[Node]) -> None:
        self._what = what
        self._nodes = {node.name.casefold(): node for node in nodes}

    def find(self, name: str, place: str) -> str:
        if node := self._nodes.get(name.casefold()):
            return node.id
        hint = suggestion(name, (node.name for node in self._nodes.values()))
        raise Refused(f'{place}: the file has no {self._what} named "{name}".{hint}', field=place)


def _anchored(source: Source | None, folder: Path) -> Source | None:
    def absolute(path: str, start: Path = folder) -> str:
        # Path.expanduser raises for a name such as ~old.csv, which is no user's home.
        return os.path.normpath(start / os.path.expanduser(path))  # noqa: PTH111

    if not isinstance(source, FilesSource):
        return source
    # Beside a pattern, a percent sign in a marker starts a token.
    start = Path(str(folder).replace("%", "%%")) if source.pattern else folder
    marker = source.marker and absolute(source.marker, start)
    return source.but(path=absolute(source.path), marker=marker)
