"""What Python dependency functions return: asked afresh for a plan, and recalled for a badge."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import Protocol

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.partitions import ids
from flowstudio.core.partitions.dimensions import layout_of
from flowstudio.core.planning.facts import Call
from flowstudio.core.values import digest
from flowstudio.engines.functions import Function
from flowstudio.projects import memos
from flowstudio.projects.models import Project

Returned = Mapping[str, Sequence[str | None]]


class Calls(Protocol):
    def returned(self, flow: Flow, call: Call, targets: Sequence[str]) -> Returned: ...


def _code(flow: Flow, call: Call) -> str:
    return flow.recipes[call.recipe].dependencies[call.item][call.dimension].code or ""


def _memo_key(flow: Flow, call: Call) -> str:
    items = (flow.items[call.item], *flow.outputs(flow.recipes[call.recipe]))
    layouts = [layout_of(each.dimensions) for each in items]
    return f"returned {digest([call, _code(flow, call), layouts])}"


class RecalledCalls:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._memos: dict[str, Returned] | None = None

    def returned(self, flow: Flow, call: Call, targets: Sequence[str]) -> Returned:
        if self._memos is None:
            rows = self._project.memos.filter(key__startswith="returned ")
            self._memos = dict(rows.values_list("key", "value"))
        return self._memos.get(_memo_key(flow, call), {})


class LiveCalls:
    def __init__(self) -> None:
        self.results: dict[str, dict[str, Sequence[str | None]]] = {}
        """By memo and target. Bad values are left out: they would break the badge for good."""
        self._functions: dict[Call, Function] = {}
        self._failures: dict[Call, Broken] = {}

    def returned(self, flow: Flow, call: Call, targets: Sequence[str]) -> Returned:
        if call in self._failures:
            raise self._failures[call]
        if call not in self._functions:
            self._functions[call] = Function(_code(flow, call), flow.settings.variables)
        names = [each.name for each in flow.outputs(flow.recipes[call.recipe])[0].dimensions]
        try:
            values = self._functions[call].call([ids.values_of(each, names) for each in targets])
        except Broken as error:
            self._failures[call] = error
            raise
        returned = dict(zip(targets, values, strict=True))
        dimension = next(d for d in flow.items[call.item].dimensions if d.name == call.dimension)
        good = {key: each for key, each in returned.items() if all(map(dimension.admits, each))}
        self.results.setdefault(_memo_key(flow, call), {}).update(good)
        return returned

    def close(self) -> None:
        for function in self._functions.values():
            function.close()


@contextmanager
def calling(project: Project) -> Iterator[LiveCalls]:
    """For one plan. What the functions return is then remembered for the badges."""
    with closing(LiveCalls()) as calls:
        yield calls
    if calls.results:
        known = memos.recall(project, calls.results)
        merged = {key: known.get(key, {}) | each for key, each in calls.results.items()}
        memos.remember(project, {k: v for k, v in merged.items() if v != known.get(k)})
