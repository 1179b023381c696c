"""What an export recipe writes into its folder."""

from collections.abc import Mapping, Sequence

from flowstudio import __version__
from flowstudio.core.entries import Entry
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.values import digest
from flowstudio.engines.control import Control
from flowstudio.engines.queries import measure
from flowstudio.projects import sources
from flowstudio.projects.folders.reading import entries_of
from flowstudio.projects.folders.writing import keeping, recent_versions, version_of, written_as
from flowstudio.projects.models import Project
from flowstudio.projects.reading import Reading
from flowstudio.projects.version_writing import WrittenParts
from flowstudio.storage.writers import WRITERS, Format, write_workbook

# The same rows give other bytes from run to run: a workbook holds the time, and Parquet's row
# groups depend on threads. So a version notes what each such file was made from, as its `digests`,
# and a file that would be made from the same is kept.
_UNSTEADY = ("parquet", "xlsx")


def export_files(
    project: Project,
    flow: Flow,
    item: Item,
    partition: str,
    kind: Format,
    files: Mapping[str, Sequence[tuple[str, Reading]]],
    control: Control,
) -> WrittenParts:
    """`files` has, by path, the inputs that go into each file, with their names."""
    recent, timezone = recent_versions(project, item, partition), flow.settings.timezone
    made = {v.digests[e.path]: e for v in recent for e in entries_of(v) if e.path in v.digests}
    entries: list[Entry] = []
    digests = {}
    with (
        keeping(project, item, recent, control.check) as keeper,
        sources.workspace(timezone, control) as work,
    ):
        for path, inputs in files.items():
            if kind in _UNSTEADY:
                contents = [
                    [name, *measure(work.cursor, each.query, each.schema).digests.items()]
                    for name, each in inputs
                ]
                digests[path] = digest([__version__, kind, timezone, contents])
                if (same := made.get(digests[path])) and keeper.holds(same):
                    entries.append(same._replace(path=path))
                    continue
            target = work.scratch / f"export.{kind}"
            sheets = [(name, each.query, each.schema) for name, each in inputs]
            if kind == "xlsx":
                write_workbook(work.cursor, sheets, target)
            else:
                [(_, query, schema)] = sheets
                WRITERS[kind](work.cursor, query, schema, target)
            entries.append(keeper.keep(path, target, link=True))
            target.unlink()
        version = version_of(project, item, partition, entries)
        version.digests = digests
        return written_as(version, keeper)
