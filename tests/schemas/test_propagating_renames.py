import pytest

from flowstudio.core.propagation.guessing import likely_renames
from flowstudio.core.schema import Column
from tests.schemas.propagating import (
    SOURCE,
    Panel,
    columns,
    content,
    flow_file,
    python,
    set_up,
    sql,
    visual,
)

PRICED = SOURCE.replace("amount", "price")
QUERY = "select city,\n  amount  -- the amount\nfrom a where Amount > 5"
RECIPES = {
    "a": visual("prepare", "src"),
    "big": sql(QUERY, "a"),
    "sums": visual(
        "group", "big", keys=["city"], aggregates=[{"function": "sum", "column": "amount"}]
    ),
    "top": sql("select max(amount_sum) as most from sums", "sums"),
}


def all_rows(studio):
    return {name: studio.rows(name) for name in RECIPES}


def query_of(studio, recipe):
    return studio.nodes()[recipe]["settings"]["query"]


def test_a_rename_is_offered_once_and_changes_nothing_unasked(studio):
    set_up(studio, RECIPES, built=False)
    studio.write("src.csv", PRICED)
    panel = Panel(studio)
    [offer] = panel.report["renames"]
    assert (offer["item"], offer["certain"], len(offer["rewrites"])) == ("src", False, 3)
    assert panel.accept().statuses["big"] == "broken"
    assert query_of(studio, "make_big") == QUERY
    assert panel.offers == [("src", "amount", "price")]
    panel.post("renames", item="src", before="amount", after="price", answer="declined")
    assert panel.recipes["big"]["fault"]["replacement"] is None


@pytest.mark.parametrize("late", [False, True])
def test_a_confirmed_rename_keeps_all_values_stored_and_rebuilt(studio, late):
    set_up(studio, RECIPES)
    rows, before = all_rows(studio), content(studio)
    studio.write("src.csv", PRICED)
    panel = Panel(studio).accept() if late else Panel(studio)
    assert panel.confirm().recipes["sums"]["message"] == "renames amount_sum to price_sum"
    assert set(panel.accept().statuses.values()) == {"updated"}
    assert (
        query_of(studio, "make_big")
        == "select city,\n  price  -- the amount\nfrom a where price > 5"
    )
    assert panel.report["renames"][0]["answer"] == "applied"
    assert all_rows(studio) == rows
    panel.accept(build=True)
    assert all_rows(studio) == rows
    assert Panel(studio).offers == []
    studio.post("undo/")
    assert content(studio) == before
    assert all_rows(studio) == rows


def test_files_with_the_old_name_still_read(studio):
    set_up(studio, RECIPES)
    studio.write("src.csv", PRICED)
    Panel(studio).confirm().accept()
    studio.write("src.csv", SOURCE)
    studio.build()
    assert studio.rows("top") == [["30"]]


def rename_step(**renames):
    pairs = [{"column": old, "to": new} for old, new in renames.items()]
    return {"steps": [{"type": "rename_columns", "renames": pairs}]}


def test_a_rename_step_is_certain_even_after_its_schema_was_saved(studio):
    set_up(studio, RECIPES)
    studio.update("make_a", settings=rename_step(amount="cost"))
    studio.build("a", update_schemas=True)
    panel = Panel(studio, "a")
    assert [each["certain"] for each in panel.report["renames"]] == [True]
    assert panel.confirm().accept(build=True).report["built"]
    assert (columns(studio, "sums"), studio.rows("top")) == (["city", "cost_sum"], [["30"]])


def test_renames_by_hand_in_several_saves_are_all_offered(studio):
    set_up(studio, RECIPES)
    for old, new in (("amount", "price"), ("city", "town")):
        fields = {"name": new, "stored_as": old, "aliases": [old]}
        schema = studio.nodes()["src"]["schema"]
        studio.update("src", schema=[c | fields if c["name"] == old else c for c in schema])
    panel = Panel(studio)
    assert panel.offers == [("src", "city", "town"), ("src", "amount", "price")]
    assert panel.confirm().accept(build=True).report["built"]


def test_two_columns_can_swap_names(studio):
    set_up(studio, RECIPES)
    rows = all_rows(studio)
    studio.update("make_a", settings=rename_step(id="amount", amount="id"))
    panel = Panel(studio, "make_a")
    assert panel.offers == [("a", "id", "amount"), ("a", "amount", "id")]
    panel.confirm().accept()
    assert all_rows(studio) == rows
    panel.accept(build=True)
    assert (all_rows(studio), Panel(studio, "make_a").offers) == (rows, [])


def test_python_is_pointed_out_and_left_alone(studio):
    code = 'from flowstudio.sdk import inputs\nprint(inputs["src"].to_arrow()["amount"])\n'
    set_up(studio, {"coded": python("coded", "src", code)}, built=False)
    studio.write("src.csv", PRICED)
    panel = Panel(studio, options={"rebuild_runtime": False}).confirm().accept()
    assert (panel.recipes["coded"]["remark_line"], panel.recipes["coded"]["rewritten"]) == (
        2,
        False,
    )
    assert studio.nodes()["make_coded"]["settings"]["code"] == code
    studio.post("undo/")
    assert panel.look().recipes["coded"]["remark"] == ""
    studio.post("redo/")
    assert "amount" in panel.look().recipes["coded"]["remark"]
    studio.update("make_coded", settings={"code": code.replace("amount", "price")})
    assert panel.look().recipes["coded"]["remark"] == ""


def test_behind_python_it_is_offered_again(studio):
    set_up(studio, {"coded": python("coded", "src"), "z": sql("select amount from coded", "coded")})
    studio.write("src.csv", PRICED)
    panel = Panel(studio).confirm().accept()
    assert (panel.statuses["z"], panel.offers[1:]) == ("broken", [("coded", "amount", "price")])
    assert panel.confirm().accept().statuses == {"coded": "updated", "z": "updated"}


def test_the_column_that_partitions_follows(studio):
    by_city = {"partitioning": {"dimensions": [{"name": "city"}]}}
    source = {"source": {"type": "files", "path": "src.csv"}}
    recipes = {"whole": visual("sync", "src"), "parts": visual("sync", "whole", redispatch=True)}
    studio.write("src.csv", SOURCE)
    studio.apply(flow_file(recipes, src=source | by_city, parts=by_city))
    studio.write("src.csv", SOURCE.replace("city", "town"))
    assert Panel(studio).confirm().accept(build=True).report["built"]
    assert studio.rows("parts", partitions="Rome") == [["2", "Rome", "20"]]


@pytest.mark.parametrize(
    ("item", "before", "after", "said"),
    [
        ("src", "amount", "nothing", 'gets no column "nothing"'),
        ("src", "city", "note", 'still has the column "city"'),
        ("src", "amuont", "note", 'Did you mean "amount"'),
        ("src", "amount", "city", 'has a column "city" already'),
    ],
)
def test_any_lost_column_can_be_paired_with_a_new_one(studio, item, before, after, said):
    set_up(studio, {"a": sql("select amount from src", "src")}, built=False)
    studio.write("src.csv", "note,id,city\n5,1,Oslo\n")
    panel = Panel(studio)
    assert panel.offers == []
    pair = {"item": item, "before": before, "after": after, "answer": "confirmed"}
    assert said in panel.post("renames", 400, **pair)["message"]
    panel.post("renames", **pair | {"before": "amount", "after": "note"})
    assert panel.recipes["a"]["message"] == "renames amount to note"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("a x b", "a y b", {"x": "y"}),
        ("a x b", "a b y", {}),
        ("a x b", "a y:string b", {}),
        ("a x z", "a y", {}),
        ("a x", "a y note:string", {"x": "y"}),
        ("a Order_Id", "orderid:string a", {"Order_Id": "orderid"}),
        ("amount a", "a note amount_eur:float", {"amount": "amount_eur"}),
        ("first last", "last_name first_name", {"first": "first_name", "last": "last_name"}),
    ],
)
def test_guesses_go_by_place_spelling_and_type(before, after, expected):
    def schema(text):
        parts = [each.partition(":") for each in text.split()]
        return tuple(Column(name=name, type=kind or "integer") for name, _, kind in parts)

    assert likely_renames(schema(before), schema(after)) == expected
