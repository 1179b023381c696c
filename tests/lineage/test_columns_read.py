"""Which columns count as read. None stands for all, whichever there may be."""

import pytest

from flowstudio.core.errors import Broken
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe
from flowstudio.engines.columns_read import columns_read
from flowstudio.engines.connections import Sandbox
from flowstudio.engines.inference import compile_recipe
from tests.core.world import columns

SCHEMAS = {"a": columns("k", "x", "y"), "b": columns("k", "z"), "out": None}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("columns")

    def ask(kind, settings, inputs="a"):
        items = [Item(kind="dataset", id=k, name=k, schema=each) for k, each in SCHEMAS.items()]
        links = {"inputs": [Input(item=each, alias=each) for each in inputs], "outputs": ["out"]}
        recipe = Recipe(kind="recipe", id="r", name="r", type=kind, settings=settings, **links)
        flow = Flow.of(ProjectSettings(name="Test"), [*items, recipe])
        assert not isinstance(compile_recipe(sandbox, flow, recipe), Broken)
        found = columns_read(sandbox, flow, recipe)
        return found and " ".join(sorted(f"{k}.{c}" for k, n in found.names.items() for c in n))

    sandbox = Sandbox(folder, folder / "spill", "1GB")
    return ask


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select k, x, y from a", "a.k a.x a.y"),
        ("select x, k as y from a", "a.k a.x"),
        ("select x from a where k::varchar <> 'y' order by all", "a.k a.x"),
        ("select count(*) as n from a", ""),
        ("select x from (select * from a)", "a.x"),
        ("select * from (select x from a)", "a.x"),
        ("select * exclude (k) from a", "a.x a.y"),
        ("select x from (select x, y::tinyint as small from a)", "a.x a.y"),
        ("select x from (select distinct * from a)", "a.k a.x a.y"),
        ("select a::varchar as t from a", "a.k a.x a.y"),
        ("select x from a join b using (k)", "a.k a.x b.k"),
        ("select x from a where k in (select z from b)", "a.k a.x b.z"),
        ("select x from a union all select z from b", "a.x b.z"),
        ("select * from a where x > 1", None),
        ("select #2 from a", None),
        ("select columns('x') from a", None),
        ("select * like 'x%' from a", None),
        ("select x from a natural join b", None),
        ("select x from a union by name select z from b", None),
        ("select p from a as t(p)", None),
        ("with t(p) as (from a) select p from t", None),
        ("select x from (select * from a order by 1 limit 1)", None),
        ("select k_1 from (select * from a, b)", None),
        ("select typeof(y) as t from a", None),
    ],
)
def test_sql(read, query, expected):
    assert (
        read("sql", {"query": query}, "ab" if " b" in query.replace(" by", "") else "a") == expected
    )


@pytest.mark.parametrize(
    ("kind", "settings", "expected"),
    [
        ("group", {"keys": ["k"], "aggregates": [{"function": "sum", "column": "x"}]}, "a.k a.x"),
        ("prepare", {"steps": [{"type": "delete_columns", "columns": ["y"]}]}, "a.k a.x"),
        ("sync", {}, None),
        ("python", {"code": "pass"}, None),
    ],
)
def test_other_recipes(read, kind, settings, expected):
    assert read(kind, settings) == expected
