import pytest
from playwright.sync_api import expect

from tests.browser.test_canvas import CHAIN, stored

pytestmark = pytest.mark.every

FORK = CHAIN | {"side": "select n as other from numbers"}


def recipes(studio, key):
    """Each recipe's inputs, as the name of the dataset and its alias."""
    flow = studio.api("GET", f"projects/{key}/flow/")
    names = {each["id"]: each["name"] for each in flow["items"]}
    return {
        recipe["name"]: [(names[each["item"]], each["alias"]) for each in recipe["inputs"]]
        for recipe in flow["recipes"]
    }


def reader_in(studio, key):
    flow = studio.api("GET", f"projects/{key}/flow/")
    return next(each for each in flow["recipes"] if each["name"] == "compute_total")


def expect_lit(tab, names):
    expect(tab.page.locator('.node.dataset[data-lit="true"] .label b')).to_have_text(names)


def command(tab, text):
    tab.page.keyboard.press("Control+k")
    tab.dialog.get_by_role("textbox").fill(text)
    expect(tab.dialog.locator("[data-combobox-selected]")).to_be_visible()
    tab.page.keyboard.press("Enter")


def test_searching_tracing_and_the_palette(studio, new_tab):
    tab = new_tab(studio, studio.apply(FORK))
    tab.page.get_by_label("Find by name or column").fill("OTHER")
    expect(tab.page.get_by_role("option")).to_have_text("sideColumn other")
    expect_lit(tab, ["side"])
    tab.page.keyboard.press("Enter")
    expect(tab.details.get_by_role("heading", name="side")).to_be_visible()
    tab.page.keyboard.press("u")
    expect_lit(tab, ["numbers", "side"])
    tab.page.keyboard.press("Escape")
    expect_lit(tab, [])
    command(tab, "doubled")
    command(tab, "hide downstream")
    expect(tab.page.get_by_text("2 nodes are hidden")).to_be_visible()
    expect(tab.node("total")).to_have_count(0)
    command(tab, "jobs")
    expect(tab.page.get_by_text("No jobs yet")).to_be_visible()
    command(tab, "total")
    expect(tab.node("total")).to_be_visible()
    command(tab, "build")
    tab.expect_plan(["doubled", "total"])
    tab.click("Cancel")
    tab.page.keyboard.press("?")
    expect(tab.dialog).to_contain_text("Paste at the pointer")


def drag(tab, name, to):
    """Leaves the button down. `to` is a node or a point."""
    tab.node(name).hover()
    tab.node(name).locator(".port").hover()
    tab.page.mouse.down()
    if isinstance(to, str):
        box = tab.node(to).bounding_box()
        to = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.page.mouse.move(*to, steps=4)


def test_dragging_from_a_dataset_adds_a_recipe_or_an_input(studio, new_tab):
    key = studio.apply(CHAIN)
    tab = new_tab(studio, key)
    drag(tab, "doubled", (500, 540))
    tab.page.mouse.up()
    tab.follow("Sync")
    tab.click("Create")
    expect(tab.node("doubled_copy")).to_be_visible()
    box = tab.node("compute_doubled_copy").bounding_box()
    assert 0 < 500 - box["x"] < box["width"]
    assert 0 < 540 - box["y"] < box["height"]
    for target, reason in (("compute_doubled_copy", "is full"), ("compute_doubled", "a cycle")):
        drag(tab, "total", target)
        expect(tab.page.locator(".link-hint")).to_contain_text(reason)
        tab.page.mouse.up()
        expect(tab.page.get_by_role("alert").filter(has_text=reason)).to_be_visible()
    drag(tab, "numbers", "compute_total")
    tab.page.mouse.up()
    expect(tab.page.get_by_text("Unsaved changes")).to_be_visible()
    assert len(recipes(studio, key)["compute_total"]) == 1
    tab.click("Save")
    expect(tab.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert recipes(studio, key)["compute_total"] == [("doubled",) * 2, ("numbers",) * 2]


def test_a_recipe_inserted_on_an_arrow_leaves_its_reader_alias_and_dependencies(studio, new_tab):
    by_n = {"partitioning": {"dimensions": [{"name": "n"}]}}
    key = studio.apply({"total": "select sum(n) as s from numbers"})
    numbers, reader = stored(studio, key, "numbers")["id"], reader_in(studio, key)["id"]
    given = {"n": {"function": "values", "values": "2"}}
    operations = [
        {"op": "update", "id": numbers, "fields": by_n},
        {"op": "update", "id": reader, "fields": {"dependencies": {numbers: given}}},
    ]
    studio.api("POST", f"projects/{key}/changes/", {"operations": operations})
    before = reader_in(studio, key)
    tab = new_tab(studio, key)
    box = tab.node("compute_total").bounding_box()
    tab.page.mouse.click(box["x"] - 20, box["y"] + box["height"] / 2, button="right")
    tab.follow("Insert recipe before compute_total", "Sync")
    expect(tab.page.get_by_text("will read numbers_copy in place of numbers.")).to_be_visible()
    tab.click("Create")
    expect(tab.node("numbers_copy")).to_be_visible()
    after, inserted = reader_in(studio, key), stored(studio, key, "numbers_copy")
    assert after["inputs"] == [{"item": inserted["id"], "alias": "numbers"}]
    assert after["dependencies"] == {inserted["id"]: before["dependencies"][numbers]}
    assert after["position"]["x"] > inserted["position"]["x"]
    assert studio.ended(key, studio.build(key, "total"))["state"] == "done"
    assert studio.api("GET", f"projects/{key}/items/total/rows/")["rows"] == [["2"]]
    tab.node("total").click()
    tab.click("Undo")
    expect(tab.node("numbers_copy")).to_have_count(0)
    assert reader_in(studio, key) == before


def test_copies_keep_their_links_and_go_to_other_projects_if_they_can(studio, new_tab):
    key = studio.apply(CHAIN)
    code = "from flowstudio.sdk import inputs, outputs\n"
    code += "outputs['total'].write(inputs['doubled'].to_arrow())"
    fields = {"type": "python", "settings": {"code": code}}
    operation = {"op": "update", "id": reader_in(studio, key)["id"], "fields": fields}
    studio.api("POST", f"projects/{key}/changes/", {"operations": [operation]})
    tab = new_tab(studio, key)
    tab.node("doubled").click()
    tab.node("total").click(modifiers=["Shift"])
    tab.page.keyboard.press("Control+c")
    expect(tab.page.get_by_text("Copied 4 nodes")).to_be_visible()
    tab.page.mouse.move(300, 560)
    tab.page.keyboard.press("Control+v")
    box = tab.node("compute_doubled_copy").bounding_box()
    assert 0 < 300 - box["x"] < box["width"]
    assert 0 < 560 - box["y"] < box["height"]
    assert recipes(studio, key)["compute_total_copy"] == [("doubled_copy", "doubled")]
    assert studio.ended(key, studio.build(key, "total_copy"))["state"] == "done"
    tab.page.keyboard.press("Control+z")
    expect(tab.page.locator(".react-flow__node")).to_have_count(5)

    tab.menu("total", "Copy")
    other = new_tab(studio, elsewhere := studio.apply({}))
    other.page.keyboard.press("Control+v")
    expect(other.page.get_by_text("The copy reads doubled, which this Flow lacks")).to_be_visible()
    tab.menu("doubled", "Copy")
    other.page.bring_to_front()
    other.click("Flow actions")
    other.follow("Paste")
    expect(other.node("doubled")).to_be_visible()
    assert recipes(studio, elsewhere) == {"compute_doubled": [("numbers", "numbers")]}


def test_a_collapsed_zone_takes_the_arrows_sums_up_and_is_remembered(studio, new_tab):
    datasets = {name: {"zone": "middle"} for name in ("doubled", "side")}
    key = studio.apply(FORK, zones={"middle": {}}, datasets=datasets)
    tab = new_tab(studio, key)
    tab.click("Collapse middle")
    tab.page.reload()
    expect(tab.node("middle")).to_contain_text("2 datasets, 2 recipes2 not built")
    expect(tab.node("doubled")).to_have_count(0)
    for arrow in ("numbers to middle", "middle to compute_total"):
        expect(tab.page.get_by_label(arrow)).to_have_count(1)
    studio.build(key, "total")
    expect(tab.node("middle")).to_contain_text("1 not built1 up to date")
    command(tab, "side")
    expect(tab.node("side")).to_be_visible()


def test_the_history_follows_edits_and_takes_them_back(studio, new_tab):
    key = studio.apply(CHAIN)
    tab = new_tab(studio, key)
    tab.click("History", "link")
    for name in ("<b>sum", "all"):
        fields = {"description": name}
        operation = {"op": "update", "id": stored(studio, key, "total")["id"], "fields": fields}
        studio.api("POST", f"projects/{key}/changes/", {"operations": [operation]})
    rows = tab.page.get_by_role("list", name="Changes").get_by_role("listitem")
    expect(rows).to_have_count(3)
    rows.first.get_by_text("Edit the Flow").click()
    expect(rows.first).to_contain_text("Changed the dataset totaldescription<b>sum→all")
    rows.nth(1).get_by_role("button", name="Revert…").click()
    tab.click("Revert")
    expect(tab.dialog).to_contain_text("you changed the description of total")
    tab.forgive("409")
    tab.click("Cancel")
    rows.last.get_by_role("button", name="Go back to here…").click()
    tab.click("Go back")
    expect(rows.first).to_contain_text("Go back to revision 1")
    assert stored(studio, key, "total")["description"] == ""
