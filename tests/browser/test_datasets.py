import duckdb
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def test_explore_shows_a_parquet_file_exactly_and_sorts_it_whole(studio, new_tab, tmp_path):
    path = tmp_path / "ids.parquet"
    duckdb.sql(
        "select 9007199254740993 + i as \"a.b\", if(i = 1, null, '<b>' || i) as text "
        "from range(1000) t(i)"
    ).write_parquet(str(path))
    tab = new_tab(studio, studio.apply({}))
    tab.add_file("ids.parquet", path.read_bytes())
    tab.node("ids").dblclick()
    cells = tab.page.locator('.ag-row[row-index="0"] .ag-cell:not([col-id=number])')
    expect(cells).to_have_text(["9007199254740993", "<b>0"])
    expect(tab.page.get_by_text("1,000 rows")).to_be_visible()
    for direction in ("ascending", "descending"):
        header = tab.page.get_by_role("columnheader", name="a.b")
        header.click()
        expect(header).to_have_attribute("aria-sort", direction)
    expect(cells).to_have_text(["9007199254741992", "<b>999"])
    tab.click("Export")
    with tab.page.expect_download() as download:
        tab.follow("CSV")
    assert download.value.suggested_filename == "ids.csv"
    assert download.value.path().read_text().startswith("a.b,text\n9007199254740993,<b>0\n")


def test_a_file_dropped_on_a_dataset_is_added_with_its_new_column(studio, new_tab):
    key = studio.apply({})
    tab = new_tab(studio, key)
    tab.add_file("march.csv", "id\n1\n")
    tab.drop("may.csv", "id,note\n2,late\n", on="march")
    tab.dialog.get_by_label("Add to its files").check()
    expect(tab.dialog.get_by_role("button", name="Add")).to_be_enabled()
    expect(tab.schema_changes).to_have_text(["Addednotestring"])
    tab.click("Add")
    expect(tab.details).to_contain_text("march.csv, may.csv")
    assert studio.rows(key, "march") == [{"id": 1, "note": None}, {"id": 2, "note": "late"}]


def test_ambiguous_dates_are_settled_in_the_settings(studio, new_tab):
    tab = new_tab(studio, studio.apply({}))
    tab.drop("days.csv", "day,n\n03/04/2024,1\n")
    question = tab.page.get_by_role("group", name="Which date is 03/04/2024?")
    expect(question).to_be_visible()
    tab.click("Add dataset")
    tab.node("days").dblclick()
    tab.click("Month first: 4 March")
    tab.click("Update schema and save")
    tab.expect_rows([["2024-03-04", "1"]])
    tab.click("settings", "tab")
    tab.choose("Date order", "Day first")
    tab.click("Save")
    expect(tab.page.get_by_role("button", name="Discard")).to_have_count(0)
    tab.click("data", "tab")
    tab.expect_rows([["2024-04-03", "1"]])


def test_unreadable_and_missing_files_are_kept_and_shown_as_broken(studio, new_tab):
    key = studio.apply({"a": "select n from numbers"})
    (studio.folder / f"{key}.csv").unlink()
    tab = new_tab(studio, key)
    tab.drop("uneven.csv", "a,b\n1,2\n3,4,5\n")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("line 3")
    tab.forgive("422")
    tab.click("Add it anyway")
    tab.expect_states(uneven="broken", numbers="broken")
    expect(tab.details).to_contain_text("line 3")
    tab.menu("a", "Build…")
    expect(tab.dialog.get_by_role("alert")).to_contain_text(f"{key}.csv")


def test_an_earlier_version_can_be_viewed(studio, new_tab):
    key = studio.apply({"a": "select max(n) as n from numbers"})
    studio.ended(key, studio.build(key, "a"))
    (studio.folder / f"{key}.csv").write_text("n\n70\n")
    tab = new_tab(studio, key)
    tab.node("a").dblclick()
    expect(tab.page.get_by_text("The files of numbers changed")).to_be_visible()
    tab.click("Build…")
    tab.click("Build 1 activity")
    tab.expect_rows([["70"]])
    tab.click("versions", "tab")
    tab.click("Version 1", "link")
    tab.expect_rows([["3"]])


def test_a_file_that_lacks_a_column_makes_it_optional(studio, new_tab):
    key = studio.apply({})
    tab = new_tab(studio, key)
    tab.add_file("march.csv", "id,note\n1,late\n")
    tab.drop("may.csv", "id\n2\n", on="march")
    tab.dialog.get_by_label("Add to its files").check()
    expect(tab.schema_changes).to_have_text(["Optionalnotenull where a file lacks it"])
    tab.click("Add")
    expect(tab.details).to_contain_text("march.csv, may.csv")
    assert studio.rows(key, "march") == [{"id": 1, "note": "late"}, {"id": 2, "note": None}]


def test_a_failed_export_says_why(studio, new_tab):
    key = studio.apply({})
    (studio.folder / f"{key}.csv").write_text("n\n1\nmany\n")
    tab = new_tab(studio, key)
    tab.menu("numbers", "Export", "Excel")
    expect(tab.page.get_by_role("alert").filter(has_text="line 3")).to_be_visible()
    tab.forgive("422")
