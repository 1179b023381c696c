"""What a change did, in the words that people see: names in place of ids, and only what differs."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, Literal

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Node, Recipe, Scenario, Zone, default_rebuild
from flowstudio.core.references import repointed
from flowstudio.core.schema import Renames, renames_between
from flowstudio.core.sources import UploadSource
from flowstudio.core.values import Value, canonical

MOST_FIELDS = 40
MOST_CHARACTERS = 2000

_LINKS = ("inputs", "outputs", "dependencies", "zone")

Path = tuple[str, ...]


class ChangedField(Value):
    field: str
    before: str | None
    """Null if it was not there, or empty. Of a text with several lines, those that changed."""
    after: str | None


class ChangedNode(Value):
    id: str | None
    """Null for the project's settings."""
    kind: str
    name: str
    action: Literal["added", "changed", "deleted"]
    fields: list[ChangedField]
    more_fields: int
    """How many more changed than are listed."""


def edited(before: Flow, after: Flow) -> list[str | None]:
    """The ids of the nodes that did more than move, after None if the settings changed."""

    def content(node: Node | None) -> str:
        return canonical(node and node.but(position=None).plain())

    same_settings = canonical(before.settings.plain()) == canonical(after.settings.plain())
    pairs = ((key, before.nodes.get(key), after.nodes.get(key)) for key in _keys(before, after))
    ids = [key for key, old, new in pairs if old is not new and content(old) != content(new)]
    return [*ids] if same_settings else [None, *ids]


def moved(before: Flow, after: Flow) -> int:
    pairs = ((node, after.nodes.get(key)) for key, node in before.nodes.items())
    return sum(new is not None and new.position != old.position for old, new in pairs)


def describe(key: str | None, before: Flow, after: Flow) -> ChangedNode:
    action: Literal["added", "changed", "deleted"] = "changed"
    renames: dict[str, str] = {}
    if key is None:
        kind, name = "project", after.settings.name
        old, new = before.settings.plain(), after.settings.plain()
    else:
        node = after.nodes.get(key) or before.nodes[key]
        kind, name = node.kind, node.label if isinstance(node, Zone) else node.name
        was = before.items.get(key)
        if was and was.columns and isinstance(node, Item) and node.columns:
            renames = renames_between(was.columns, node.columns)
        old, new = _readable(before, key, renames), _readable(after, key, {})
        if old and new:
            # A link to a node that was renamed is still the same link.
            for field in _LINKS:
                if getattr(before.nodes[key], field, None) == getattr(node, field, None):
                    old[field] = new[field] = None
        else:
            action = "added" if new else "deleted"
            whole = old or new
            del whole["name"]
            if whole.get("rebuild behaviour") == default_rebuild(kind):
                del whole["rebuild behaviour"]
            if isinstance(node, Scenario):  # Every step has many settings that few change.
                brief = _spelt(_with_names(after if new else before, node).brief())
                whole |= {each: brief.get(each) for each in ("triggers", "steps", "reporters")}
                whole["active"] = None if node.active else "false"
    fields = [_field(("renamed column",), *names) for names in renames.items()]
    fields += _differences((), old, new)
    more = max(0, len(fields) - MOST_FIELDS)
    return ChangedNode(
        id=key, kind=kind, name=name, action=action, fields=fields[:MOST_FIELDS], more_fields=more
    )


def _keys(before: Flow, after: Flow) -> list[str]:
    return [*{**after.nodes, **before.nodes}]


def _readable(flow: Flow, key: str, renames: Renames) -> dict[str, Any]:
    """Columns go by their names after `renames`, which are told apart from other changes."""

    def name(key: str) -> str:
        node = flow.nodes.get(key)
        return node.label if isinstance(node, Zone) else node.name if node else key

    if (node := flow.nodes.get(key)) is None:
        return {}
    if isinstance(node, Scenario):
        node = _with_names(flow, node)
    fields = {k: v for k, v in node.plain().items() if k not in ("id", "kind", "position")}
    if isinstance(node, Item):
        fields["zone"] = node.zone and name(node.zone)
        fields["rebuild behaviour"] = fields.pop("rebuild")
        fields["source"] = node.source and _spelt(node.source.brief())
        del fields["checks"]
        fields["data checks"] = [
            _spelt(repointed(each, lambda to: name(to.node)).brief()) for each in node.checks
        ]
        fields["columns"] = [_column(renames, **each) for each in fields.pop("schema") or ()]
        if isinstance(node.source, UploadSource):
            # The start of its id tells a file from the one of the same name that it replaced.
            fields["source"]["files"] = [f"{f.name} ({f.id[:6]})" for f in node.source.files]
    elif isinstance(node, Recipe):
        fields["inputs"] = [
            each.alias if each.alias == name(each.item) else f"{name(each.item)} as {each.alias}"
            for each in node.inputs
        ]
        fields["outputs"] = [*map(name, node.outputs)]
        fields["dependencies"] = {name(k): v for k, v in fields["dependencies"].items()}
    return fields


def _spelt(brief: Any) -> Any:
    """A brief has no defaults, so a switch that is off in it does not go without saying."""
    if isinstance(brief, dict):
        return {key: _spelt(each) for key, each in brief.items()}
    if isinstance(brief, list):
        return [*map(_spelt, brief)]
    return "false" if brief is False else brief


def _with_names(flow: Flow, scenario: Scenario) -> Scenario:
    return repointed(scenario, lambda pointer: flow.nodes[pointer.node].name)


def _column(renames: Renames, name: str, **more: Any) -> str:
    del more["stored_as"]
    notes = [more.pop("type"), more.pop("keep_type") and "set by hand", _text(more)]
    return f"{renames.get(name, name)} ({', '.join(filter(None, notes))})"


def _differences(path: Path, before: Any, after: Any) -> Iterator[ChangedField]:
    if canonical(before) == canonical(after):
        return
    if _both(dict, before, after) or path == ("settings",):
        before, after = before or {}, after or {}
        for key in {**before, **after}:
            yield from _differences((*path, key), before.get(key), after.get(key))
    elif _both(list, before, after):
        yield from _in_lists(path, before, after)
    elif _both(str, before, after) and "\n" in before + after:
        for start, old, new in _blocks(before.split("\n"), after.split("\n")):
            texts = ("\n".join(lines) or "(blank line)" if lines else None for lines in (old, new))
            yield _field((*path, f"line {start + 1}"), *texts)
    else:
        # That a switch is off goes without saying where there was nothing, or is nothing left.
        if not (before is None or after is None) or not (before is False or after is False):
            was, now = _text(before), _text(after)
            if was and was == now:
                was, now = canonical(before), canonical(after)
            if was or now:
                yield _field(path, was, now)


def _both(kind: type, before: object, after: object) -> bool:
    return isinstance(before, kind) and isinstance(after, kind)


def _in_lists(path: Path, before: list[Any], after: list[Any]) -> Iterator[ChangedField]:
    for start, old, new in _blocks(before, after):
        if not any(isinstance(each, dict) for each in (*old, *new)):
            yield _field(path, _text(old), _text(new))
        else:
            for number, pair in enumerate(zip_longest(old, new), start + 1):
                yield from _differences((*path, str(number)), *pair)


def _blocks(before: list[Any], after: list[Any]) -> Iterator[tuple[int, list[Any], list[Any]]]:
    """Each run of entries that differs, with its position in `after`."""
    matcher = SequenceMatcher(None, [*map(canonical, before)], [*map(canonical, after)])
    for tag, old_start, old_end, start, end in matcher.get_opcodes():
        if tag != "equal":
            yield start, before[old_start:old_end], after[start:end]


def _field(path: Path, before: str | None, after: str | None) -> ChangedField:
    def cut(text: str | None) -> str | None:
        return f"{text[:MOST_CHARACTERS]}…" if text and len(text) > MOST_CHARACTERS else text

    shown = path[1:] if path[0] == "settings" else path
    return ChangedField(field=" / ".join(shown), before=cut(before), after=cut(after))


def _text(value: Any) -> str | None:
    if isinstance(value, dict):
        parts = ((key, _text(each)) for key, each in value.items() if each is not False)
        return ", ".join(f"{key}: {text}" for key, text in parts if text) or None
    if isinstance(value, list):
        between = "\n" if any(isinstance(each, dict) for each in value) else ", "
        return between.join(_text(each) or canonical(each) for each in value) or None
    if value is None or isinstance(value, str):
        return value or None
    return canonical(value)
