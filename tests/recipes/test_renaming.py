"""A rewritten recipe gives, from renamed columns, the values that it gave before.

The cases in cases/ are tried under a seeded sample of renames. `ALL_RENAMES=1` tries every one.
"""

import os
import random
from pathlib import Path

import pytest
import yaml

from flowstudio.core.errors import Broken
from flowstudio.core.nodes import Input
from flowstudio.core.partitions.dimensions import Dimension, Partitioning
from flowstudio.core.schema import repeated
from flowstudio.engines.renaming import rewritten
from flowstudio.recipes import TYPES
from flowstudio.storage.store import Store
from tests.recipes.test_cases import CASES, _compile, _flow, _inputs, _sandbox, _tables

EVERY = bool(os.environ.get("ALL_RENAMES"))
AWKWARD = yaml.safe_load(Path(__file__).with_name("renames.yaml").read_bytes())["cases"]
SALES = AWKWARD["a swap"]["inputs"]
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


@pytest.mark.parametrize(
    "kind", sorted(TYPES.keys() - {"export", "python", "train", "score", "evaluate"})
)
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


@pytest.mark.parametrize("case", AWKWARD.values(), ids=AWKWARD)
def test_where_names_matter(store, case):
    kind, case = case["type"], case | {"any_order": case["type"] == "join"}
    rewrite = _rewrite(store, kind, case, case["renames"])
    if "broken" in case:
        assert rewrite.field == case["broken"]
        assert case["says"] in rewrite.message
        return
    assert (rewrite.recipe.settings, rewrite.outputs) == (case["becomes"], (case["follow"],))
    assert case["says"] in rewrite.remark if "says" in case else not rewrite.remark
    _check(store, kind, case, case["renames"], rewrite)


@pytest.mark.parametrize(
    "formula",
    [
        "list_transform([1, 2], lambda net: net + amount)",
        "to_json(struct_pack(amount))::varchar",
        "struct_pack(amount).amount",
        "amount.abs()",
        "alias(amount)",
        "year(current_date) > 2000",
    ],
)
@pytest.mark.parametrize("name", ["net", "current_date"])
def test_a_formula_keeps_its_values_where_a_name_means_more(store, formula, name):
    steps = [{"type": "formula", "formula": formula, "output": "made"}]
    case, renames = {"inputs": SALES, "settings": {"steps": steps}}, {"t": {"amount": name}}
    _check(store, "prepare", case, renames, _rewrite(store, "prepare", case, renames))


def test_a_recipe_that_names_no_renamed_column_is_the_same_object(store):
    flow, recipe = _flow("sort", {"inputs": SALES, "settings": {"order": [{"column": "day"}]}})
    rewrite = rewritten(_sandbox(store), flow, recipe, {"i0": {"amount": "net"}})
    assert rewrite.recipe is recipe
    assert rewrite.outputs == ({"amount": "net"},)


def test_a_dataset_that_is_read_twice_is_renamed_under_both_aliases(store):
    joins = [{"conditions": [{"left": "amount", "right": "cost"}]}]
    case = {"inputs": {"a": SALES["t"], "b": SALES["t"]}, "settings": {"joins": joins}}
    flow, recipe = _flow("join", case)
    recipe = recipe.but(inputs=(Input(item="i0", alias="a"), Input(item="i0", alias="b")))
    rewrite = rewritten(_sandbox(store), flow, recipe, {"i0": {"amount": "net", "cost": "paid"}})
    assert rewrite.recipe.settings == {
        "joins": [{"conditions": [{"left": "net", "right": "paid"}]}]
    }
    assert rewrite.outputs == (
        {"amount": "net", "cost": "paid", "b_amount": "b_net", "b_cost": "b_paid"},
    )


def test_a_redispatch_tells_the_new_name_of_its_dimension_s_column(store):
    flow, recipe = _flow("sync", {"inputs": SALES, "settings": {"redispatch": True}})
    split = Partitioning(dimensions=(Dimension(name="shop"),))
    flow = flow.with_nodes([flow.items["o0"].but(partitioning=split)])
    rewrite = rewritten(_sandbox(store), flow, recipe, {"i0": {"shop": "store"}})
    assert rewrite == (recipe, ({"shop": "store"},), "", None)


def test_a_recomputing_pivot_tells_its_names_from_its_last_run(store):
    aggregates = [{"function": "sum", "column": "amount"}, {"function": "count"}]
    settings = {"keys": ["day"], "column": "shop", "aggregates": aggregates, "recompute": True}
    case = {"inputs": SALES, "settings": settings}
    flow, recipe = _flow("pivot", case)
    renames = {"i0": {"amount": "net", "day": "c d_count"}}
    assert rewritten(_sandbox(store), flow, recipe, renames).outputs == ({"day": "c d_count"},)
    flow = flow.with_nodes([flow.items["o0"].but(columns=_run(store, "pivot", case)[0][0])])
    rewrite = rewritten(_sandbox(store), flow, recipe, renames)
    assert rewrite.outputs[0] == {
        "day": "c d_count",
        "a b_amount_sum": "a b_net_sum",
        "c d_amount_sum": "c d_net_sum",
        "c d_count": "c d_count_2",
    }
    _check(store, "pivot", case, {"t": renames["i0"]}, rewrite)


def test_python_is_pointed_out_and_left_as_it_is(store):
    code = """import pandas  # amount
frame = read()
frame["amount_net"] = frame.amount
frame = frame.assign(cost=1).query('''
    amount > 1
''')
print(f"{frame['amount']} discounted")
"""
    case = {"inputs": SALES, "settings": {"code": code}}
    rewrite = _rewrite(store, "python", case, {"t": {"amount": "net", "cost": "paid", "day": "on"}})
    assert (rewrite.recipe.settings, rewrite.outputs, rewrite.line) == ({"code": code}, ({},), 3)
    assert rewrite.remark == (
        'Lines 3, 5 and 7 mention "amount", which is now "net". '
        'Line 4 mentions "cost", which is now "paid". The code is left as it is.'
    )
    assert _rewrite(store, "python", case, {"t": {"day": "on"}})[2:] == ("", None)


def _renaming(enabled=True, **pairs):
    renames = [{"column": old, "to": new} for old, new in pairs.items()]
    return {"type": "rename_columns", "renames": renames, "enabled": enabled}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([_renaming(a="b"), _renaming(b="c"), _renaming(False, c="d")], {"a": "c"}),
        ([_renaming(a="b", b="a")], {"a": "b", "b": "a"}),
        ([_renaming(a="b"), _renaming(b="a")], {}),
        ([_renaming(a="b", c="d"), {"type": "delete_columns", "columns": ["b"]}], {"c": "d"}),
        ([_renaming(a="b"), {"type": "formula", "output": "a"}, _renaming(a="c")], {"a": "b"}),
    ],
)
def test_prepare_tells_what_its_steps_rename(steps, expected):
    assert TYPES["prepare"].model_validate({"steps": steps}).own_renames() == expected
