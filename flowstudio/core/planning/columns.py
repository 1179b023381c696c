"""Judging a recipe's inputs by the columns that it reads alone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from flowstudio.core.derived import Derived
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.planning.facts import BuildRecord, ColumnRecord, ColumnsRead, Facts, Reads
from flowstudio.core.schema import counterparts, shape
from flowstudio.core.values import digest

ROWS = ""
"""In place of a column's name: the partitions that are read, and how many rows each has."""
_ALL = ColumnRecord(declared="", values={})
_MOST_NAMED = 5

_Names = Mapping[str, Collection[str]]
_whole: Derived[str] = Derived()


def settings_digest(item: Item, only: Collection[str] | None = None) -> str:
    """With `only`: of all that bears on the values of those columns."""
    if only is None:
        return _whole.of(item, lambda: _settings_digest(item, None))
    return _settings_digest(item, only)


def _settings_digest(item: Item, only: Collection[str] | None) -> str:
    columns = item.columns or ()
    # With aliases, one column can claim the header that another had in a source's files.
    if only is not None and not any(each.aliases for each in columns):
        keys = {each.column or each.name for each in item.dimensions} if item.source else ()
        columns = tuple(c for c in columns if c.name in only or c.name in keys)
    settings: dict[str, object] = {"schema": shape(columns)}
    if item.source:
        labels = {"description": "", "keep_type": False, "stored_as": ""}
        settings["schema"] = [column.but(**labels).brief() for column in columns]
        settings["read"] = item.source.overrides()
        if item.source.pattern:
            settings["pattern"] = item.source.pattern
    if item.partitioning:
        settings["partitioning"] = item.partitioning.brief()
    return digest(settings)


class Sight:
    """What one recipe sees of its inputs."""

    def __init__(self, flow: Flow, facts: Facts, analyse: Callable[[], ColumnsRead | None]) -> None:
        self._flow, self._facts, self._analyse = flow, facts, analyse
        self._digests: dict[tuple[str, str], dict[str, str]] = {}

    def record(self, reads: Reads, now: BuildRecord, then: BuildRecord | None) -> ColumnRecord:
        """The one that goes with `now`. What still holds of `then` is not worked out again."""
        old = then.get("columns") if then and _same_query(then, now) else None
        if old and not old["values"].keys() <= reads.keys():  # An archive may hold anything.
            old = None
        declared, names = (old["declared"], old["values"]) if old else self._analysed
        if not declared:
            return _ALL
        values = {}
        for key, columns in names.items():
            if key not in now["inputs"]:
                values[key] = dict.fromkeys(columns, "")
            elif old and then and then["inputs"].get(key) == now["inputs"][key]:
                values[key] = old["values"][key]
            else:
                values[key] = self._values(self._flow.items[key], reads[key], columns)
        return ColumnRecord(declared=declared, values=values)

    @cached_property
    def _analysed(self) -> tuple[str, _Names]:
        if (read := self._analyse()) is None:
            return "", {}
        items = self._flow.items
        settings = {key: settings_digest(items[key], names) for key, names in read.names.items()}
        return digest([read.gives, settings]), read.names

    def _values(
        self, item: Item, partitions: Sequence[str], names: Collection[str]
    ) -> dict[str, str]:
        found = [(each, self._digests_of(item, each)) for each in partitions]
        return {
            name: digest([(each, digests.get(name)) for each, digests in found])[:20]
            for name in (ROWS, *names)
        }

    def _digests_of(self, item: Item, partition: str) -> dict[str, str]:
        """By declared name, matched with the stored columns as a read matches them."""
        if (key := (item.id, partition)) not in self._digests:
            self._digests[key] = found = {}
            if partition in self._facts.stored(item):
                schema, rows, digests = self._facts.measured(item, partition)
                for name, stored in counterparts(schema, item.columns or ()).items():
                    found[name] = digests[stored.name]
                found[ROWS] = str(rows)
        return self._digests[key]


def _same_query(then: BuildRecord, now: BuildRecord) -> bool:
    return (
        then["recipe"] == now["recipe"]
        and then["variables"] == now["variables"]
        and then["settings"] == now["settings"]
    )


def excused(then: BuildRecord, now: BuildRecord, seen: ColumnRecord) -> BuildRecord:
    """`now`, with every change taken back that touches no column that is read."""
    old = then["columns"]
    # For all inputs or none: a column that one gains may take over a name from another.
    if old["declared"] != seen["declared"]:
        return now
    now = now.copy()
    now["settings"], now["inputs"] = {**now["settings"]}, {**now["inputs"]}
    for key, values in seen["values"].items():
        same = values == old["values"].get(key)
        # With the same content, other values come from a rename, which is a change of schema.
        if key in then["settings"] and (same or now["inputs"].get(key) != then["inputs"].get(key)):
            now["settings"][key] = then["settings"][key]
        if same and key in then["inputs"]:
            now["inputs"][key] = then["inputs"][key]
    return now


def changed_columns(old: ColumnRecord, seen: ColumnRecord, inputs: Collection[str]) -> str:
    """Words to follow those that the data of `inputs` changed, if columns tell it all."""
    names: set[str] = set()
    for key in inputs:
        before, after = old["values"].get(key, {}), seen["values"].get(key, {})
        names.update(name for name, _ in before.items() ^ after.items())
    if not names or ROWS in names:
        return ""
    return f" in the column{'s' if len(names) > 1 else ''} {few(names)}"


def why_skipped(flow: Flow, then: BuildRecord, now: BuildRecord) -> str:
    """Nothing, unless other columns have changed."""
    parts = [
        f"{few(values.keys() - {ROWS}) or 'the number of rows'} of {flow.items[key].name}"
        for key, values in now["columns"]["values"].items()
        if then["settings"].get(key) != now["settings"][key]
        or then["inputs"].get(key) != now["inputs"].get(key)
    ]
    return f"Reads only {' and '.join(parts)}, which did not change" if parts else ""


def few(names: Collection[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(sorted(names)[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
