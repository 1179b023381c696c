import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def test_rows_are_filtered_profiled_exported_and_charted(studio, new_tab):
    query = (
        "select 9007199254740993 + i as id, ['Oslo', 'Rome', '${' || 'x}'][i % 3 + 1] as city, "
        "nullif(i % 4, 0) as amount from range(1200) t(i)"
    )
    key = studio.apply({"a": query})
    studio.ended(key, studio.build(key, "a"))
    tab = new_tab(studio, key)
    page = tab.page
    tab.node("a").dblclick()
    expect(page.get_by_role("columnheader", name="amount")).to_contain_text("25% null")
    tab.click("Statistics of city")
    page.get_by_role("region", name="Commonest values").get_by_text("${x}").click()
    expect(page.get_by_text("400 of 1,200 rows")).to_be_visible()
    tab.choose("Statistics of", "id")
    expect(page.get_by_role("complementary")).to_contain_text("Median9007199254741593.5")
    tab.click("Close statistics")

    tab.click("Filter")
    tab.click("Add condition")
    tab.click("Add condition")
    tab.choose("Column", "id")
    value = page.get_by_role("textbox", name="Value").last
    value.fill("many")
    expect(value).to_have_attribute("aria-invalid", "true")
    value.fill("9007199254740995")
    expect(page.get_by_text("1 of 1,200 rows")).to_be_visible()
    page.reload()
    tab.expect_rows([["9007199254740995", "${x}", "2"]])
    tab.click("Export these")
    with page.expect_download() as download:
        tab.follow("CSV")
    assert download.value.path().read_text() == "id,city,amount\n9007199254740995,${x},2\n"

    tab.click("charts", "tab")
    tab.click("Remove id is 9007199254740995")
    tab.choose("A bar for each", "id")
    chart = page.get_by_role("figure", name="Number of rows by id")
    expect(chart).to_contain_text("Only the 30 longest of 400 bars are shown.")
    expect(chart.locator(".recharts-bar-rectangle")).to_have_count(30)

    page.get_by_label("Search all columns").fill("740995")
    expect(page.get_by_text("1 of 1,200 rows")).to_be_visible()
    tab.click("Filter")
    tab.click("Make a filter recipe of this…")
    tab.click("Create")
    page.wait_for_url("**/recipes/*")
    studio.ended(key, studio.build(key, "a_filtered"))
    assert studio.rows(key, "a_filtered") == [{"id": 9007199254740995, "city": "${x}", "amount": 2}]


def test_a_restored_version_shows_in_another_tab(studio, new_tab):
    key = studio.apply({"a": "select max(n) as n from numbers"})
    studio.ended(key, studio.build(key, "a"))
    (studio.folder / f"{key}.csv").write_text("n\n70\n")
    studio.ended(key, studio.build(key, "a"))
    other = new_tab(studio, key)
    other.node("a").dblclick()
    other.expect_rows([["70"]])
    tab = new_tab(studio, key)
    tab.node("a").dblclick()
    tab.click("versions", "tab")
    expect(tab.page.get_by_role("row", name="Version 2")).to_contain_text("differ in n")
    tab.click("Restore…")
    tab.click("Restore")
    expect(tab.page.get_by_role("row", name="Version 1")).to_contain_text("Current")
    other.page.bring_to_front()
    other.expect_rows([["3"]])
    expect(other.page.get_by_text("An earlier version was restored.")).to_be_visible()
