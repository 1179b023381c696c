import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def field(tab, label):
    return tab.page.get_by_role("textbox", name=label, exact=True)


def edit_schema(tab, name):
    tab.node(name).dblclick()
    tab.click("schema", "tab")
    tab.click("Edit the schema", "link")


def test_a_source_is_edited_by_hand_and_keeps_that_when_its_file_is_replaced(studio, new_tab):
    key = studio.apply({})
    tab = new_tab(studio, key)
    tab.add_file("sales.csv", "id,amount,note\n1,5,late\n")
    edit_schema(tab, "sales")
    field(tab, "Name of amount").fill("ID")
    expect(tab.page.get_by_text("Another column has this name.")).to_be_visible()
    field(tab, "Name of amount").fill("net")
    tab.choose("Type of id", "String (text)")
    tab.click("Move amount up")
    tab.click("Remove note")
    tab.click("data", "tab")
    tab.click("Cancel")
    tab.click("Save")
    expect(tab.dialog.get_by_role("row")).to_contain_text(
        ["note", "amount → net", "integer → string", "another order"]
    )
    tab.page.keyboard.press("Enter")
    expect(tab.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert studio.rows(key, "sales") == [{"net": 5, "id": "1"}]

    tab.click("Back to the Flow", "link")
    tab.drop("may.csv", "id,amount,note,city\n2,7,,Oslo\n", on="sales")
    expect(tab.schema_changes).to_have_text(["Addedcitystring"])
    tab.click("Replace")
    expect(tab.dialog).to_have_count(0)
    assert studio.rows(key, "sales") == [{"net": 7, "city": "Oslo", "id": "2"}]


def test_an_edit_of_a_built_dataset_tells_of_its_recipe_and_leads_to_propagation(studio, new_tab):
    key = studio.apply({"a": "select n from numbers", "b": "select * from a"})
    tab = new_tab(studio, key)
    edit_schema(tab, "a")
    field(tab, "Name of n").fill("count")
    expect(tab.page.get_by_text("compute_a gives n, and does not give count")).to_be_visible()
    tab.click("Save")
    tab.click("Save and propagate")
    expect(tab.page).to_have_url(re.compile(r"\?tool=propagate&from=\w+"))
