"""A rewritten recipe gives, from renamed columns, the values that it gave before.

The cases in cases/ are tried under a seeded sample of renames. `ALL_RENAMES=1` tries every one.
"""

import os
import random

import pytest

from flowstudio.core.errors import Broken
from flowstudio.core.schema import repeated
from flowstudio.engines.renaming import rewritten
from flowstudio.recipes import TYPES
from flowstudio.storage.store import Store
from tests.recipes.test_cases import CASES, _compile, _flow, _inputs, _sandbox, _tables

EVERY = bool(os.environ.get("ALL_RENAMES"))
# Only these can be left with no settings that give the same values.
MAY_BREAK = ("stack", "join", "fuzzy_join")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


def _rewrite(store, kind, case, renames):
    flow, recipe = _flow(kind, case)
    by_id = {each.item: renames.get(each.alias, {}) for each in recipe.inputs}
    return rewritten(_sandbox(store), flow, recipe, by_id)


def _run(store, kind, case):
    """For each output: its columns and its rows."""
    outputs = _compile(store, kind, case)
    assert not isinstance(outputs, Broken), (outputs.message, case["settings"])
    with _inputs(store, case) as cursor:
        tables = [cursor.sql(each.query).to_arrow_table() for each in outputs]
    rows = [[*map(repr, zip(*t.to_pydict().values(), strict=True))] for t in tables]
    order = sorted if case.get("any_order") else list
    return [(each.schema, order(found)) for each, found in zip(outputs, rows, strict=True)]


def _check(store, kind, case, renames, rewrite, before=None):
    def renamed(alias, table):
        new = renames.get(alias, {})
        return table | {"columns": {new.get(k, k): v for k, v in table["columns"].items()}}

    inputs = {alias: renamed(alias, table) for alias, table in case["inputs"].items()}
    after = _run(store, kind, case | {"inputs": inputs, "settings": rewrite.recipe.settings})
    for (old, rows), (new, new_rows), names in zip(
        before or _run(store, kind, case), after, rewrite.outputs, strict=True
    ):
        said = (renames, rewrite.recipe.settings)
        assert new_rows == rows, said
        assert [c.type for c in new] == [c.type for c in old], said
        if not case.get("settings", {}).get("recompute"):
            assert [c.name for c in new] == [names.get(c.name, c.name) for c in old], said


def _words(settings):
    if isinstance(settings, dict | list):
        for each in settings.values() if isinstance(settings, dict) else settings:
            yield from _words(each)
    elif isinstance(settings, str) and settings.isidentifier():
        yield settings


def _renames(case):
    """Of all columns at once; of one; a swap; and to each name that could be in the way."""
    inputs = {alias: [*table["columns"]] for alias, table in case["inputs"].items()}
    yield "all", {a: {c: f'New "{c}"' for c in columns} for a, columns in inputs.items()}
    tables = [*case["inputs"].values(), *_tables(case)]
    known = {name for table in tables for name in table["columns"]}
    outputs = {*_named(case.get("settings"))}
    for alias, columns in inputs.items():
        for index, name in enumerate(columns):
            yield "one", {alias: {name: "fresh"}}
            for other in columns[index + 1 :]:
                yield "swap", {alias: {name: other, other: name}}
            for other in sorted(known | outputs):
                if not repeated([*columns, other]):
                    yield "clash", {alias: {name: other}}


def _named(settings):
    """The names of made columns, which may be gone by the end."""
    if isinstance(settings, dict):
        for key, each in settings.items():
            if key in ("output", "to", "without", "outputs"):
                yield from _words(each)
            yield from _named(each)
    elif isinstance(settings, list):
        for each in settings:
            yield from _named(each)


@pytest.mark.parametrize("kind", sorted(TYPES.keys() - {"python"}))
def test_every_case_keeps_its_values(store, kind):
    cases = [(key[1], case) for key, case in CASES.items() if key[0] == kind and "gives" in case]
    tried = 0
    for name, case in cases:
        found, before = [*_renames(case)], None
        for how, renames in found if EVERY else random.Random(name).sample(found, 1):
            rewrite = _rewrite(store, kind, case, renames)
            if isinstance(rewrite, Broken):
                assert kind in MAY_BREAK and how != "all", (name, renames, rewrite.message)
                continue
            before = before or _run(store, kind, case)
            _check(store, kind, case, renames, rewrite, before)
            tried += 1
    assert tried
