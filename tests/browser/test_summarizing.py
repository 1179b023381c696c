import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

SALES = """\
day,city,kind,amount
2024-01-03,Rome,tea,1
2024-01-01,Rome,Tea,2
2024-01-02,Oslo,,4
2024-01-04,Rome,tea,8
"""


def test_group_window_and_pivot_forms(studio, new_tab):
    (studio.folder / "summarized.csv").write_text(SALES)
    source = {"source": {"type": "files", "path": "summarized.csv"}}
    key = studio.apply({}, datasets={"sales": source})
    tab = new_tab(studio, key)
    page = tab.page

    def choose_key(name):
        tab.choose("Keys", name)
        page.keyboard.press("Escape")

    def create(name):
        page.get_by_role("combobox", name="Output name").fill(name)
        tab.click("Create")

    tab.menu("sales", "Add recipe", "Window")
    choose_key("city")
    tab.choose("Function", "Rank")
    order = page.get_by_role("region", name="Order within a window")
    expect(order).to_contain_text("Choose a column to sort by")
    tab.click("Add sort key")
    tab.choose("Sort by", "day")
    tab.click("Add column")
    tab.choose("Column", "amount")
    tab.choose("Frame", "Moving: a range of dates or numbers")
    page.get_by_label("Distance from").fill("1")
    page.get_by_label("Output column").last.fill("recent")
    tab.expect_rows(
        [
            ["2024-01-02", "Oslo", "null", "4", "1", "4"],
            ["2024-01-01", "Rome", "Tea", "2", "1", "2"],
            ["2024-01-03", "Rome", "tea", "1", "2", "1"],
            ["2024-01-04", "Rome", "tea", "8", "3", "9"],
        ]
    )
    create("ranked")

    tab.menu("ranked", "Add recipe", "Group")
    tab.click("Filter rows before grouping")
    tab.choose("Column", "rank")
    tab.choose("Operator", "is at least")
    page.get_by_label("Value", exact=True).fill("1")
    choose_key("city")
    choose_key("kind")
    tab.choose("Function", "Custom formula")
    page.get_by_role("textbox", name="Formula").fill("sum(recent * rank)")
    page.get_by_label("Output column").fill("score")
    tab.click("Filter groups after grouping")
    tab.choose("Column", "score")
    tab.choose("Operator", "is above")
    page.get_by_label("Value", exact=True).last.fill("2")
    tab.expect_rows([["Oslo", "null", "4"], ["Rome", "tea", "29"]])
    page.get_by_label("Value", exact=True).last.fill("0")
    create("scored")

    tab.menu("scored", "Add recipe", "Pivot")
    choose_key("city")
    tab.choose("Pivot column", "kind")
    values = page.get_by_role("list", name="Values").get_by_role("listitem")
    expect(values).to_have_text(["Tea1 row", "tea1 row", "(null)1 row"])
    values.last.get_by_label("Move up").click()
    values.first.get_by_label("Remove value").click()
    expect(page.get_by_text("leaves out 1 row whose kind")).to_be_visible()
    tab.click("Refresh values")
    tab.choose("Function", "Sum")
    tab.choose("Column", "score")
    tab.expect_rows([["Oslo", "4", "null", "null"], ["Rome", "null", "29", "2"]])
    page.get_by_text("Find them on each run").click()
    tab.expect_rows([["Oslo", "null", "null", "4"], ["Rome", "2", "29", "null"]])
    page.get_by_text("Keep a list of values").click()
    expect(values).to_have_text(["(null)1 row", "tea1 row", "Tea1 row"])
    page.get_by_role("combobox", name="Output name").fill("wide")
    tab.click("Create and run…")
    tab.click("Build 3 activities")
    tab.expect_states(wide="up_to_date")
    assert studio.rows(key, "wide") == [
        {"city": "Oslo", "(null)": 4, "tea": None, "Tea_2": None},
        {"city": "Rome", "(null)": None, "tea": 29, "Tea_2": 2},
    ]
