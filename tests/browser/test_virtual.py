import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

QUERIES = {
    "doubled": "select n * 2 as n from numbers",
    "noisy": "select n, random() as noise from doubled",
    "total": "select sum(n) as n from noisy",
}


def test_a_zone_is_made_virtual_built_explored_and_stored_again(studio, new_tab):
    zoned = {name: {"zone": "all"} for name in QUERIES}
    key = studio.apply(QUERIES, zones={"all": {}}, datasets=zoned)
    tab = new_tab(studio, key)
    tab.node("noisy").click(button="right")
    refused = tab.page.get_by_role("menuitem", name="Make virtual")
    expect(refused).to_contain_text("random")
    expect(refused).to_be_disabled()
    tab.page.keyboard.press("Escape")

    tab.page.locator(".react-flow__node-zone").get_by_text("all", exact=True).click(button="right")
    tab.follow("Make virtual")
    left = tab.dialog.get_by_role("region", name="Left as they are").locator("p")
    expect(left.locator("b")).to_have_text(["noisy", "total"])
    expect(left).to_contain_text(["Its recipe uses random", "No recipe reads it"])
    expect(tab.dialog).to_contain_text("are outdated until their next build")
    tab.click("Make 1 dataset virtual")
    tab.expect_states(doubled="virtual", noisy="never_built", total="never_built")

    tab.menu("total", "Build…")
    tab.expect_plan(["noisy", "total"])
    expect(tab.dialog).to_contain_text("Computes virtual doubled")
    tab.click("Build 2 activities")
    tab.expect_states(total="up_to_date")
    expect(tab.drawer).to_contain_text("Computes virtual doubled")

    zoned["doubled"]["virtual"] = True
    edited = QUERIES | {"noisy": QUERIES["noisy"].replace("random()", "random() * 2")}
    studio.apply(edited, key, zones={"all": {}}, datasets=zoned)
    tab.expect_states(total="outdated")
    tab.start_build("total", plan=["noisy", "total"])
    expect(tab.drawer).to_contain_text("2 activities, 1 skipped")
    expect(tab.drawer).to_contain_text("Reads only n of noisy")

    tab.menu("doubled", "Explore")
    tab.expect_rows([["2"], ["4"], ["6"]])
    expect(tab.page.get_by_text("computed on the spot")).to_be_visible()
    tab.click("versions", role="tab")
    tab.click("Store again")
    expect(tab.page.get_by_text("Virtual dataset")).to_have_count(0)
