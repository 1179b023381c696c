import json

import pytest
from django.core.management import CommandError, call_command

from tests.schemas.propagating import SOURCE, Panel, columns, content, set_up, sql, visual

WIDER = "id,city,zip,amount\n1,Oslo,N1,5\n2,Rome,I2,20\n3,Oslo,N1,30\n"
NO_CITY = "id,amount\n1,5\n2,20\n3,30\n"
CHAIN = {
    "a": sql("select * from src", "src"),
    "b": sql("select *, amount * 2 as twice from a", "a"),
    "c": sql("select id from b", "b"),
}
FORK = {
    "a": visual("sync", "src"),
    "b": visual("distinct", "a", keys=["city"]),
    "c": visual("sync", "b"),
    "side": visual("sync", "a"),
}


def test_the_whole_effect_shows_before_anything_changes(studio):
    set_up(studio, CHAIN)
    before = content(studio)
    studio.write("src.csv", WIDER.replace(",5\n", ",5.5\n"))
    panel = Panel(studio)
    assert panel.statuses == {"a": "needs_update", "b": "needs_update", "c": "ok"}
    assert panel.report["source"]["message"] == "adds zip; turns amount from integer to float"
    assert panel.recipes["b"]["message"].endswith("turns twice from integer to float")
    assert content(studio) == before


def test_accepting_deletes_no_data_and_building_fills_the_column(studio):
    set_up(studio, CHAIN)
    studio.write("src.csv", WIDER)
    panel = Panel(studio).accept()
    assert panel.statuses == {"a": "updated", "b": "updated", "c": "ok"}
    assert studio.rows("b")[0] == ["1", "Oslo", None, "5", "10"]
    assert not panel.report["jobs"]
    assert panel.accept(build=True).report["built"]
    assert studio.rows("b")[0] == ["1", "Oslo", "N1", "5", "10"]
    studio.write("src.csv", SOURCE)
    studio.post("undo/")
    assert (panel.look().report["built"], set(panel.statuses.values())) == (False, {"ok"})


def test_it_starts_behind_a_built_dataset_and_at_a_recipe(studio):
    set_up(studio, CHAIN, built=False)
    studio.write("src.csv", WIDER)
    studio.update("make_a", settings={"query": "select *, 1 as one from src"})
    assert Panel(studio, "a").statuses == {"b": "ok", "c": "ok"}
    panel = Panel(studio, "make_a").accept()
    assert panel.report["source"] is None
    assert columns(studio, "b") == ["id", "city", "amount", "one", "twice"]


def test_steps_by_hand_are_one_undo_and_one_redo(studio):
    set_up(studio, CHAIN, built=False)
    before = content(studio)
    studio.write("src.csv", WIDER)
    panel = Panel(studio).accept("src")
    assert (panel.report["source"]["status"], panel.statuses["a"]) == ("updated", "needs_update")
    assert panel.accept("make_a").statuses == {"a": "updated", "b": "needs_update", "c": "ok"}
    panel.accept("make_b")
    after = content(studio)
    assert studio.post("undo/")["redo"] == "Propagate schema from src"
    assert content(studio) == before
    assert panel.look().statuses["a"] == "needs_update"
    assert not panel.report["can_undo"]
    for action, expected in (("redo", after), ("undo", before), ("redo", after)):
        studio.post(f"{action}/")
        assert content(studio) == expected


def test_its_own_undo_leaves_later_edits(studio):
    set_up(studio, CHAIN, built=False)
    studio.write("src.csv", WIDER)
    panel = Panel(studio).accept()
    studio.update("c", description="Later")
    panel.post("undo")
    assert (columns(studio, "a"), studio.nodes()["c"]["description"]) == (
        ["id", "city", "amount"],
        "Later",
    )


def test_undo_stops_short_of_a_step_that_an_edit_has_built_on(studio):
    set_up(studio, CHAIN, built=False)
    before = content(studio)
    studio.write("src.csv", WIDER)
    panel = Panel(studio).accept("make_a")
    described = [each | {"description": "Mine"} for each in studio.nodes()["a"]["schema"]]
    studio.update("a", schema=described)
    panel.accept()
    assert panel.post("undo", 409)["field"] == "with_edits"
    assert "zip" in columns(studio, "b")
    for _ in range(3):
        studio.post("undo/")
    assert content(studio) == before


def test_its_own_undo_takes_the_fixes_made_on_the_way_along_if_asked(studio):
    set_up(studio, CHAIN, built=False)
    before = content(studio)
    studio.write("src.csv", WIDER)
    panel = Panel(studio).accept("make_a")
    studio.update("a", schema=[c | {"description": "Mine"} for c in studio.nodes()["a"]["schema"]])
    panel.accept()
    after = content(studio)
    assert "together with your edits" in panel.post("undo", 409)["message"]
    assert content(studio) == after
    assert not panel.post("undo", with_edits=True)["can_undo"]
    assert content(studio) == before
    for _ in range(3):
        studio.post("redo/")
    assert content(studio) == after


def test_any_two_columns_can_be_paired_after_the_source_has_taken_them(studio):
    set_up(studio, CHAIN, built=False)
    studio.write("src.csv", "paid,id,city\n5,1,Oslo\n")
    panel = Panel(studio)
    unpaired = [{"item_id": studio.nodes()["src"]["id"], "lost": ["amount"], "gained": ["paid"]}]
    assert (panel.offers, panel.report["unpaired"]) == ([], unpaired)
    assert panel.accept("src").report["unpaired"] == unpaired
    panel.post("renames", item="src", before="amount", after="paid", answer="confirmed")
    assert panel.report["unpaired"] == []
    assert "broken" not in panel.accept().statuses.values()
    assert panel.report["unpaired"] == []


def test_a_skipped_recipe_stays_until_it_is_accepted_itself(studio):
    set_up(studio, CHAIN, built=False)
    studio.write("src.csv", WIDER)
    panel = Panel(studio)
    panel.post("decisions", recipe="make_a", decision="skip")
    assert panel.accept().statuses == {"a": "needs_update", "b": "ok", "c": "ok"}
    assert (panel.recipes["a"]["message"], columns(studio, "a")[2]) == ("adds zip", "amount")
    assert panel.accept("make_a").statuses["a"] == "updated"


def test_a_broken_recipe_blocks_only_its_branch_and_the_fix_lets_it_go_on(studio):
    set_up(studio, FORK)
    studio.write("src.csv", NO_CITY)
    panel = Panel(studio).accept(build=True)
    assert panel.statuses == {"a": "updated", "b": "broken", "side": "updated", "c": "blocked"}
    fault = panel.recipes["b"]["fault"]
    assert (fault["column"], fault["field"]) == ("city", "settings.keys.0")
    assert panel.recipes["c"]["message"] == "Waits for make_b, which is broken."
    assert not panel.report["jobs"]
    studio.update("make_b", settings={"keys": ["amount"]})
    assert [each["author"] for each in panel.look().report["edits"]] == ["ada"]
    assert panel.accept(build=True).report["built"]
    assert studio.outdated() == {}


def test_marked_as_fine_it_blocks_nothing_until_it_is_edited(studio):
    set_up(studio, FORK, built=False)
    studio.write("src.csv", NO_CITY)
    panel = Panel(studio)
    panel.post("decisions", recipe="make_b", decision="fine")
    assert (panel.statuses["b"], panel.statuses["c"]) == ("ok", "ok")
    studio.update("make_b", settings={"keys": ["city", "id"]})
    assert panel.look().statuses["c"] == "blocked"


def test_a_replacement_is_suggested_and_changes_only_that_recipe(studio):
    set_up(studio, FORK | {"other": sql("select city from a", "a")}, built=False)
    studio.write("src.csv", SOURCE.replace("city", "town"))
    panel = Panel(studio)
    assert panel.recipes["b"]["fault"]["replacement"]["after"] == "town"
    panel.post("replace", recipe="make_b")
    assert studio.nodes()["make_b"]["settings"]["keys"] == ["town"]
    assert panel.statuses["other"] == "broken"
    assert "no replacement" in panel.post("replace", 400, recipe="make_side")["message"]


def test_what_was_not_shown_is_not_accepted(studio):
    set_up(studio, CHAIN, built=False)
    studio.write("src.csv", WIDER)
    panel = Panel(studio)
    seen = panel.report["effect"]
    studio.update("a", position={"x": 1, "y": 2})
    assert (panel.look().report["effect"], panel.report["edits"]) == (seen, [])
    studio.colleague().update("make_a", settings={"query": "select id, amount from src"})
    panel.post("accept", 409, effect=seen)
    assert "zip" not in columns(studio, "src")
    assert [each["author"] for each in panel.look().report["edits"]] == ["bob"]


def test_an_unreadable_source_blocks_all(studio):
    set_up(studio, CHAIN, built=False)
    (studio.folder / "src.csv").unlink()
    panel = Panel(studio).accept(build=True)
    assert panel.report["source"]["status"] == "broken"
    assert set(panel.statuses.values()) == {"blocked"}


def test_each_user_has_one_and_sees_no_others(studio):
    set_up(studio, CHAIN, built=False)
    first, second = Panel(studio), Panel(studio, "a")
    assert [each["id"] for each in studio.get("propagations/")["propagations"]] == [
        second.report["id"]
    ]
    first.post("accept", 409)
    studio.colleague().get(second.path, 404)
    second.post("decisions", 400, recipe="make_a", decision="skip")
    second.post("accept", 400, nodes=["make_b"], build=True)
    studio.remove("make_a", "make_b", "a")
    assert "deleted" in studio.get(second.path, 404)["message"]
    studio.delete(second.path)
    assert studio.get("propagations/") == {"propagations": []}


def test_the_command_offers_a_rename_and_applies_it_only_when_told(studio, capsys):
    set_up(studio, FORK)
    studio.write("src.csv", SOURCE.replace("city", "home town"))
    before = content(studio)
    with pytest.raises(CommandError, match=r'make_b is broken.*"city"'):
        call_command("propagate", "shop", "src", "--dry-run")
    assert content(studio) == before
    with pytest.raises(CommandError) as stopped:
        call_command("propagate", "shop", "src")
    assert stopped.value.returncode == 1
    assert "--rename src city 'home town'" in capsys.readouterr().err
    call_command(
        "propagate", "shop", "src", "--build", "--json", rename=[["src", "city", "home town"]]
    )
    report = json.loads(capsys.readouterr().out)
    assert (report["built"], report["message"]) == (True, "")
    assert "home town" in columns(studio, "c")
