from playwright.sync_api import expect

from tests.services import eventually

CHAIN = {"doubled": "select n * 2 as m from numbers", "total": "select sum(m) as s from doubled"}


def stored(studio, key, name):
    flow = studio.api("GET", f"projects/{key}/flow/")
    return next(each for each in flow["items"] + flow["zones"] if each["name"] == name)


def test_labelling_outdates_nothing_and_other_tabs_follow(studio, new_tab):
    key = studio.apply(CHAIN)
    studio.ended(key, studio.build(key, "total"))
    tab, other = new_tab(studio, key), new_tab(studio, key)
    tab.menu("doubled", "Rename…")
    tab.dialog.get_by_label("Name").fill("TOTAL")
    tab.click("Rename")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("is taken")
    tab.forgive("400")
    tab.dialog.get_by_label("Name").fill("twice")
    tab.click("Rename")
    tab.menu("twice", "Describe…")
    tab.dialog.get_by_label("Description").fill("<img src=x onerror=alert(1)>")
    tab.click("Save")
    other.node("twice").click()
    expect(other.details).to_contain_text("<img src=x onerror=alert(1)>")
    tab.menu("twice", "Move to zone", "New zone…")
    tab.dialog.get_by_label("Name").fill("Early steps")
    tab.click("Create")
    expect(other.node("Early steps")).to_be_visible()
    other.expect_states(twice="up_to_date", total="up_to_date")
    assert studio.api("POST", f"projects/{key}/plan/", {"all": True})["activities"] == []


def test_a_move_is_kept_moves_nothing_else_and_can_be_undone(studio, new_tab):
    key = studio.apply(CHAIN)
    tab = new_tab(studio, key)
    tab.node("total").hover()
    before = tab.node("total").bounding_box()
    tab.page.mouse.down()
    tab.page.mouse.move(before["x"] + 28, before["y"] + 178, steps=20)
    tab.page.mouse.up()
    moved = eventually(lambda: stored(studio, key, "total")["position"])
    assert moved["y"] > stored(studio, key, "doubled")["position"]["y"] + 100
    assert (
        stored(studio, key, "numbers")["position"]["y"]
        == stored(studio, key, "doubled")["position"]["y"]
    )
    tab.page.get_by_role("button", name="Undo").hover()
    expect(tab.page.get_by_role("tooltip")).to_have_text("Undo: Move total")
    tab.page.keyboard.press("Control+z")
    eventually(lambda: tab.node("total").bounding_box() == before)
    tab.click("Redo")
    eventually(lambda: stored(studio, key, "total")["position"] == moved)


def test_delete_shows_dependants_and_undo_brings_the_data_back(studio, new_tab):
    key = studio.apply(CHAIN)
    studio.ended(key, studio.build(key, "total"))
    tab = new_tab(studio, key)
    tab.node("doubled").click()
    tab.page.keyboard.press("Delete")
    expect(tab.dialog).to_contain_text("1 dataset depends on ittotal")
    tab.dialog.get_by_label("Delete these too").check()
    tab.click("Delete")
    expect(tab.page.locator(".react-flow__node")).to_have_count(1)
    tab.click("Undo")
    tab.expect_states(doubled="up_to_date", total="up_to_date")
    tab.menu("total", "Clear data…")
    tab.click("Clear")
    tab.expect_states(total="never_built")


def test_an_apply_shows_in_an_open_tab(studio, new_tab):
    key = studio.apply(CHAIN)
    tab = new_tab(studio, key)
    studio.apply(
        CHAIN | {"broken_": "select nope from total"},
        key,
        folders={"reports": {}},
        models={"churn": {}},
    )
    tab.expect_states(compute_broken_="broken", reports="never_built", churn="never_built")
    tab.node("compute_broken_").click()
    expect(tab.details).to_contain_text('There is no column "nope"')


def test_the_menu_opens_from_the_keyboard_and_says_what_does_not_apply(studio, new_tab):
    tab = new_tab(studio, studio.apply(CHAIN))
    tab.expect_states(total="never_built")
    tab.node("total").focus()
    tab.page.keyboard.press("Shift+F10")
    export = tab.page.get_by_role("menuitem", name="Export")
    expect(export).to_be_disabled()
    expect(export).to_contain_text("It is not built")
    expect(tab.page.get_by_role("menuitem", name="Explore")).to_be_focused()
    tab.page.keyboard.press("ArrowDown")
    expect(tab.page.get_by_role("menuitem", name="Build…")).to_be_focused()
    tab.page.keyboard.press("Enter")
    tab.expect_plan(["doubled", "total"])


def test_a_dataset_dragged_into_a_zone_takes_its_recipe_along(studio, new_tab):
    zones = {"zones": {"late": {}}, "datasets": {"total": {"zone": "late"}}}
    key = studio.apply(CHAIN | {"side": "from numbers"}, **zones)
    tab = new_tab(studio, key)
    tab.node("side").hover()
    frame = tab.node("late").bounding_box()
    tab.page.mouse.down()
    tab.page.mouse.move(
        frame["x"] + frame["width"] - 20, frame["y"] + frame["height"] - 8, steps=30
    )
    tab.page.mouse.up()
    assert (
        eventually(lambda: stored(studio, key, "side")["zone"]) == stored(studio, key, "late")["id"]
    )
    eventually(lambda: tab.node("compute_side").bounding_box()["x"] > frame["x"])
    assert tab.node("late").bounding_box()["x"] > tab.node("doubled").bounding_box()["x"]


def test_quick_undos_name_each_change_and_dialogs_give_the_focus_back(studio, new_tab):
    tab = new_tab(studio, studio.apply(CHAIN))
    tab.node("total").click()
    for name in ("second", "third"):
        tab.page.keyboard.press("F2")
        tab.dialog.get_by_label("Name").fill(name)
        tab.page.keyboard.press("Enter")
        expect(tab.node(name)).to_be_focused()
    for _ in range(2):
        tab.page.keyboard.press("Control+z")
    expect(tab.page.get_by_text("Undone: Rename total to second")).to_be_visible()
    expect(tab.node("total")).to_be_visible()
