import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

SALES = "id,city,amount\n1,Oslo,5\n2,Rome,9\n3,Oslo,7\n4,,1\n5,Rome,9\n6,Bern,2\n"
CITIES = "city,shop\nOslo,a\nOslo,b\nRome,c\nLima,d\n"


def project(studio):
    datasets = {}
    for name, text in (("sales", SALES), ("cities", CITIES)):
        (studio.folder / f"{name}.csv").write_text(text)
        datasets[name] = {"source": {"type": "files", "path": f"{name}.csv"}}
    return studio.apply({}, datasets=datasets)


def built(studio, key, **columns):
    """Builds the datasets, and gives one column of each."""
    assert studio.ended(key, studio.build(key, *columns))["state"] == "done"
    return [[row[column] for row in studio.rows(key, name)] for name, column in columns.items()]


def pick(tab, field, option, within=None):
    tab.choose(field, option, within)
    tab.page.keyboard.press("Escape")


def test_sort_top_n_distinct_and_sample_forms(studio, new_tab):
    key = project(studio)
    tab = new_tab(studio, key)
    tab.menu("sales", "Add recipe", "Distinct")
    tab.click("Chosen columns", "radio")
    pick(tab, "Keys", "city")
    tab.choose("Of duplicates, keep", "Only the chosen columns")
    tab.click("Add a column that counts the rows", "checkbox")
    tab.expect_rows([["Bern", "1"], ["Oslo", "2"], ["Rome", "2"], ["null", "1"]])
    tab.click("Create")

    tab.menu("sales", "Add recipe", "Top N")
    tab.choose("Sort by", "amount")
    tab.page.get_by_label("Number of rows").fill("1")
    tab.click("Also keep rows that tie with the last one", "checkbox")
    tab.expect_rows([["2", "Rome", "9"], ["5", "Rome", "9"]])
    tab.click("Create")

    tab.menu("sales_top", "Add recipe", "Sort")
    tab.choose("Sort by", "id")
    tab.choose("Order", "Descending")
    tab.expect_rows([["5", "Rome", "9"], ["2", "Rome", "9"]])
    tab.click("Create")

    tab.menu("sales", "Add recipe", "Filter")
    tab.choose("Sampling method", "Stratified: random rows from each group")
    pick(tab, "Strata", "city")
    size = tab.page.get_by_label("Sample size")
    size.fill("150%")
    expect(tab.page.get_by_role("region", name="Sample")).to_contain_text("at most 100%")
    tab.choose("Unit", "rows from each group")
    size.fill("1")
    expect(tab.page.get_by_role("region", name="Preview")).to_contain_text("4 rows")
    tab.click("Create")
    expect(tab.node("sales_filtered")).to_be_visible()

    counts, ids, cities = built(
        studio, key, sales_distinct="count", sales_top_sorted="id", sales_filtered="city"
    )
    assert (counts, ids, set(cities)) == ([1, 2, 2, 1], [5, 2], {"Bern", "Oslo", "Rome", None})


def test_the_outputs_of_a_split_keep_their_rows_when_others_go(studio, new_tab):
    key = project(studio)
    tab = new_tab(studio, key)
    tab.menu("sales", "Add recipe", "Split")
    tab.choose("Column", "city")
    pick(tab, "Values", "Oslo")
    tab.expect_rows([["1", "Oslo", "5"], ["3", "Oslo", "7"]])
    tab.click("Add a part for each value")
    tab.click("Create")

    tab.menu("sales_oslo", "Delete…")
    tab.click("Delete")
    expect(tab.node("sales_oslo")).to_have_count(0)
    tab.node("compute_sales_oslo").dblclick()
    expect(tab.page.get_by_text("2 rows go to no output")).to_be_visible()
    tab.click("Remove part 2")
    expect(tab.page.get_by_text("and kept with its data: sales_bern")).to_be_visible()
    for _ in ("off", "on again"):
        tab.page.get_by_role("checkbox", name="Keep the remainder").click()
    tab.click("Save")
    expect(tab.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert built(studio, key, sales_rome="id", sales_null="id", sales_rest="id") == [
        [2, 5],
        [4],
        [6],
    ]


def test_a_join_tells_its_match_rate_and_gives_unmatched_rows(studio, new_tab):
    key = project(studio)
    tab = new_tab(studio, key)
    tab.menu("sales", "Add recipe", "Join")
    tab.page.get_by_role("option", name="numbers").click()
    tab.click("Rows that are only in numbers", "checkbox")
    tab.choose("Add input", "cities")
    tab.click("Rows that are only in cities", "checkbox")
    tab.page.get_by_role("combobox", name="Output name 3").fill("idle")
    tab.click("Remove input numbers")
    rate = tab.page.get_by_role("status", name="Match rate")
    expect(rate).to_contain_text("66.6% match: 4 of 6 rows of sales, with 3 of 4 rows of cities")
    expect(rate).to_contain_text("2 rows have up to 2 matches")
    tab.click("Rows of sales that are not in cities", "checkbox")
    tab.choose("Output to preview", "idle")
    tab.expect_rows([["Lima", "d"]])
    tab.click("Create")

    tab.menu("sales_joined", "Delete…")
    expect(tab.dialog).to_contain_text("This recipe goes with it")
    tab.click("Cancel")
    tab.menu("sales_not_in_cities", "Delete…")
    tab.click("Delete")
    expect(tab.node("sales_not_in_cities")).to_have_count(0)
    assert built(studio, key, idle="city") == [["Lima"]]
