from tests.projects.test_changes import new_copy
from tests.studio import SHOP


def test_changes_are_undone_and_redone_in_order(shop):
    seen = [shop.nodes()]
    for edit in (
        lambda: shop.change(*new_copy(shop, "big")),
        lambda: shop.update("again", name="twice"),
        lambda: shop.update("twice", name="thrice", position={"x": 1, "y": 1}),
    ):
        edit()
        seen.append(shop.nodes())
    for action, expected in [*(("undo", s) for s in seen[2::-1]), *(("redo", s) for s in seen[1:])]:
        shop.post(f"{action}/")
        assert shop.nodes() == expected
    assert shop.post("redo/", status=400)["message"] == "There is nothing to redo."


def test_a_new_change_ends_what_could_be_redone(shop):
    shop.update("big", description="One")
    assert shop.post("undo/")["redo"] == "Edit the Flow"
    assert shop.update("copy", description="Two")["redo"] is None


def test_each_user_undoes_their_own_changes(shop):
    bob = shop.colleague()
    shop.update("big", description="Ada's")
    bob.update("big", tags=["bob"])
    shop.post("undo/")
    assert (shop.nodes()["big"]["description"], shop.nodes()["big"]["tags"]) == ("", ["bob"])
    assert bob.get("flow/")["redo"] is None


def test_an_undo_that_would_overwrite_a_colleague_is_skipped(shop):
    shop.update("copy", description="Earlier")
    shop.update("big", description="Ada's")
    shop.colleague().update("big", description="Bob's")
    assert "bob changed the description of big" in shop.post("undo/", status=409)["message"]
    shop.post("undo/")
    assert [shop.nodes()[name]["description"] for name in ("big", "copy")] == ["Bob's", ""]


def test_what_a_colleague_has_built_on_is_not_undone(shop):
    shop.change(*new_copy(shop, "big"))
    shop.colleague().change(*new_copy(shop, "again", "more"))
    assert "reads again" in shop.post("undo/", status=409)["message"]
    assert {"again", "more"} <= shop.nodes().keys()


def test_an_apply_is_one_change_that_anyone_can_undo_knowingly(shop):
    before = shop.nodes()
    shop.apply(SHOP.replace("copy", "twin").replace("floor: 10", "floor: 0"))
    applied = shop.get("flow/")["undo_to_confirm"]
    assert "came from the command line" in shop.post("undo/", status=409)["message"]
    shop.post("undo/", {"revision": applied - 1}, 409)
    assert "twin" in shop.nodes()
    flow = shop.post("undo/", {"revision": applied})
    assert (shop.nodes(), flow["settings"]["variables"]["floor"]) == (before, 10)
    assert (flow["redo"], flow["redo_to_confirm"]) == ("Apply", applied)
    shop.colleague().post("redo/", status=409)


def at(x):
    return {"x": x, "y": 0}


def test_undoing_a_move_leaves_a_colleagues_later_move(shop):
    shop.update("big", position=at(1))
    shop.colleague().update("big", position=at(2))
    assert "bob moved big" in shop.post("undo/", status=409)["message"]
    assert shop.nodes()["big"]["position"] == at(2)


def test_a_node_that_an_edit_placed_in_passing_stays_where_a_colleague_put_it(shop):
    shop.update("big", description="Ada's", position=at(1))
    shop.colleague().update("big", position=at(2))
    for action, description in (("undo", ""), ("redo", "Ada's")):
        shop.post(f"{action}/")
        big = shop.nodes()["big"]
        assert (big["description"], big["position"]) == (description, at(2))


def test_undoing_a_delete_brings_the_data_back_up_to_date(shop):
    shop.build()
    shop.remove("totals", "compute_totals")
    shop.get("items/totals/rows/", 404)
    shop.post("undo/")
    assert shop.rows("totals") == [["Oslo", "30"], ["Rome", "20"]]
    assert shop.outdated() == {}
