import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def test_stack_and_fuzzy_join_forms(studio, new_tab):
    datasets = {}
    for name, text in (
        ("shops", "town,code\nZURICH,1\nBerne,2\n"),
        ("towns", "town\nZürich\nBern\n"),
    ):
        (studio.folder / f"{name}.csv").write_text(text)
        datasets[name] = {"source": {"type": "files", "path": f"{name}.csv"}}
    key = studio.apply({}, datasets=datasets)
    tab = new_tab(studio, key)

    tab.menu("shops", "Add recipe", "Stack")
    tab.choose("Add input", "towns")
    expect(tab.page.get_by_role("table", name="Columns that differ")).to_contain_text("code(nulls)")
    tab.choose("Columns to keep", "Keep common columns")
    tab.click("Add a column that tells each row's input", "checkbox")
    tab.page.get_by_label("Value for towns").fill("atlas")
    rows = [["ZURICH", "shops"], ["Berne", "shops"], ["Zürich", "atlas"], ["Bern", "atlas"]]
    tab.expect_rows(rows)
    tab.click("Create")

    tab.menu("shops", "Add recipe", "Fuzzy join")
    tab.choose("Add input", "towns")
    form = tab.page.get_by_role("region", name="Similar text")
    expect(form).to_contain_text("2 of 2 rows of shops found a match")
    tab.page.get_by_label("Threshold").fill("some")
    expect(form).to_contain_text("is not a whole number")
    tab.page.get_by_label("Threshold").fill("0")
    tab.expect_rows([["ZURICH", "1", "Zürich", "0"], ["Berne", "2", "null", "null"]])
    tab.click("Create")

    expect(tab.node("shops_matched")).to_be_visible()
    studio.ended(key, studio.build(key, "shops_stacked", "shops_matched"))
    assert [[*row.values()] for row in studio.rows(key, "shops_stacked")] == rows
    assert [row["towns_town"] for row in studio.rows(key, "shops_matched")] == ["Zürich", None]
