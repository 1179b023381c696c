import json
import re
from pathlib import Path

import pytest
from django.core.management import call_command

from flowstudio.core.flow import Flow
from flowstudio.core.lineage import Derivation, InputColumn, trace
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe
from flowstudio.core.schema import Column
from tests.studio import ORDERS

FLOW = """
format: 1
key: shop
datasets:
  orders: {source: {type: files, path: orders.csv}}
  renamed:
  big:
  counts:
  wide:
  after_wide:
  coded: {schema: [{name: id, type: integer}, {name: x, type: integer}]}
  mixed:
  last:
  days: {partitioning: {dimensions: [{name: place, column: city}]}}
recipes:
  rename:
    type: prepare
    inputs: [orders]
    outputs: [renamed]
    settings: {steps: [{type: rename_columns, renames: [{column: amount, to: price}]}]}
  keep_big:
    type: sql
    inputs: [renamed]
    outputs: [big]
    settings: {query: "select id, city from renamed where price > 10"}
  count:
    type: group
    inputs: [big]
    outputs: [counts]
    settings: {keys: [city], aggregates: [{function: count, name: n}]}
  spread:
    type: pivot
    inputs: [renamed]
    outputs: [wide]
    settings:
      {keys: [id], column: city, recompute: true, aggregates: [{function: sum, column: price}]}
  copy_wide: {type: sync, inputs: [wide], outputs: [after_wide]}
  code: {type: python, inputs: [big], outputs: [coded], settings: {code: pass}}
  mix:
    type: sql
    inputs: [coded, orders]
    outputs: [mixed]
    settings: {query: "select x + o.id as y, city from coded, orders o"}
  copy_mixed: {type: sync, inputs: [mixed], outputs: [last]}
  dispatch: {type: sync, inputs: [orders], outputs: [days], settings: {redispatch: true}}
"""


@pytest.fixture
def flow(studio):
    studio.write("orders.csv", ORDERS)
    studio.apply(FLOW)
    return studio


def links(studio, start, direction):
    """Each link in words, with its message."""

    def named(place):
        return ".".join(filter(None, [place["dataset"], place["column"]])) if place else "nothing"

    dataset, column = start.split(".")
    found = studio.get(f"items/{dataset}/lineage/", column=column)[direction]
    return {f"{named(e['input'])} {e['how']} {named(e['output'])}": e["message"] for e in found}


def test_all_that_uses_a_column_and_what_cannot_be_told(flow):
    assert links(flow, "orders.amount", "used_by") == {
        "orders.amount copied days.amount": "",
        "orders.amount copied renamed.price": "",
        "renamed.price filter big": "",
        "big rows counts": "",
        "renamed.price computed wide": "Its columns are known once it has run.",
        "wide unknown after_wide": "",
        "big unknown coded": "Python code may use any column of its inputs.",
        "coded unknown mixed": "",
        "mixed unknown last": "",
    }
    assert "orders.city partition days" in links(flow, "orders.city", "used_by")
    assert links(flow, "coded.id", "used_by") == {}


def test_where_a_column_comes_from(flow):
    assert [*links(flow, "counts.n", "comes_from")] == [
        "nothing generated counts.n",
        "big.city group counts",
        "big.city order counts",
    ]
    assert [*links(flow, "last.y", "comes_from")] == [
        "mixed.y copied last.y",
        "coded.x computed mixed.y",
        "orders.id computed mixed.y",
        "big unknown coded.x",
        "renamed unknown big",
        "orders unknown renamed",
    ]
    assert links(flow, "orders.id", "comes_from") == {}


def test_a_recomputing_pivot_is_known_once_it_has_run(flow):
    flow.build("after_wide")
    assert links(flow, "wide.Oslo", "comes_from").keys() >= {
        "renamed.city computed wide.Oslo",
        "renamed.price computed wide.Oslo",
    }
    used = links(flow, "renamed.price", "used_by")
    assert {each for each in used if "wide" in each} == {
        *(f"renamed.price computed wide.{city}" for city in ("Oslo", "Rome")),
        *(f"wide.{city} copied after_wide.{city}" for city in ("Oslo", "Rome")),
    }
    assert "renamed.id copied wide.id" in links(flow, "wide.id", "comes_from")


def test_a_broken_recipe_says_so(shop):
    shop.update("compute_big", settings={"query": "select gone from orders"})
    used = links(shop, "orders.id", "used_by")
    assert "gone" in used["orders.id broken big"]
    assert "big unknown totals" in used
    assert "orders broken big.amount" in links(shop, "totals.total", "comes_from")


def test_a_schema_that_lags_is_matched_by_name(shop):
    shop.update("compute_big", settings={"query": "select amount, id as code from orders"})
    assert links(shop, "big.amount", "comes_from") == {"orders.amount copied big.amount": ""}
    assert "no longer gives" in links(shop, "big.city", "comes_from")["orders unknown big.city"]
    assert "lacks it" in links(shop, "orders.id", "used_by")["orders.id copied big.code"]


def test_what_cannot_be_traced_is_refused(flow):
    assert '"amount"?' in flow.get("items/orders/lineage/", 404, column="amont")["message"]
    assert flow.get("items/orders/lineage/", 400)["field"] == "column"
    assert "is a recipe" in flow.get("items/code/lineage/", 404, column="id")["message"]
    assert "no schema" in flow.get("items/wide/lineage/", 422, column="id")["message"]


def test_the_verb_prints_what_the_docs_show(shop, capsys):
    page = (Path(__file__).parents[2] / "docs/schemas/lineage.md").read_text()
    line, printed = re.search(r"\$ flowstudio (.*?)\n(.*?)```", page, re.DOTALL).groups()
    call_command(*line.split())
    assert capsys.readouterr().out == printed
    call_command(*line.split(), "--json")
    assert json.loads(capsys.readouterr().out) == shop.get("items/big/lineage/", column="amount")


def test_a_flow_may_be_thousands_deep():
    schema = (Column(name="a", type="integer"),)
    items = [Item(kind="dataset", id=f"d{n}", name=f"d{n}", schema=schema) for n in range(3001)]
    recipes = [
        Recipe(
            kind="recipe",
            id=f"r{n}",
            name=f"r{n}",
            type="sync",
            inputs=[Input(item=f"d{n}", alias="t")],
            outputs=[f"d{n + 1}"],
        )
        for n in range(3000)
    ]
    copy = Derivation({"a": {InputColumn("t", "a"): "copied"}}, frozenset(), frozenset("t"))
    flow = Flow.of(ProjectSettings(name="Deep"), [*items, *recipes])
    found = trace(flow, items[1500], "a", lambda recipe: (copy,))
    assert (len(found.comes_from), len(found.used_by)) == (1500, 1500)
