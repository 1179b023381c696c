from typing import get_args

import pytest
from playwright.sync_api import expect

from flowstudio.recipes.prepare import STEPS

BIRDS = "Name <&>,mass,seen\nAda Adelie,3750,31/12/2024\nGus Gentoo,heavy,soon\n"


class Editor:
    def __init__(self, studio, new_tab, steps):
        (studio.folder / "birds.csv").write_text(BIRDS)
        self.key = studio.apply(
            {},
            datasets={"birds": {"source": {"type": "files", "path": "birds.csv"}}, "clean": {}},
            recipes={
                "tidy": {
                    "type": "prepare",
                    "inputs": ["birds"],
                    "outputs": ["clean"],
                    "settings": {"steps": steps},
                }
            },
        )
        self.tab = new_tab(studio, self.key)
        self.page = self.tab.page
        self.tab.node("tidy").dblclick()
        self.preview = self.page.get_by_role("region", name="Preview")
        self.summaries = self.page.locator(".step-summary")
        self.marked = self.page.locator(".ag-header-cell.marked .grid-heading > :first-child")

    def step(self, number):
        return self.page.get_by_role("region", name=f"Step {number}", exact=True)

    def header(self, column, *path):
        expect(self.preview).to_have_attribute("aria-busy", "false")
        self.page.get_by_role("columnheader").get_by_text(column, exact=True).click()
        self.tab.follow(*path)

    def add(self, search):
        self.tab.click("Add step")
        self.page.get_by_label("Search steps").fill(search)
        self.page.keyboard.press("Enter")

    def type_into(self, field, text):
        expect(field).to_be_focused()
        self.page.keyboard.type(text)


def test_header_menus_add_steps_whose_errors_stand_at_their_fields(studio, new_tab):
    editor = Editor(studio, new_tab, [])
    tab, page = editor.tab, editor.page
    editor.header("Name <&>", "Rename")
    editor.type_into(page.get_by_label("New name"), "name")
    expect(editor.marked).to_have_text(["name"])

    editor.header("mass", "Change type", "Integer")
    misfit = page.get_by_role("combobox", name="If a value does not fit")
    expect(misfit).to_have_attribute("aria-invalid", "true")
    expect(editor.step(2)).to_contain_text('mass holds "heavy"')
    expect(editor.preview).to_contain_text("The rows before step 2, which has an error")
    tab.expect_rows([["Ada Adelie", "3750", "31/12/2024"], ["Gus Gentoo", "heavy", "soon"]])
    tab.choose("If a value does not fit", "Leave the cell empty, and count it")
    expect(editor.step(2)).to_contain_text("empties 1 value of mass")

    editor.header("seen", "Parse dates")
    expect(editor.summaries.last).to_have_text("Read seen as dates like 31/12/2024")
    tab.choose("If a value does not fit", "Leave the cell empty, and count it")
    tab.expect_rows([["Ada Adelie", "3750", "2024-12-31"], ["Gus Gentoo", "null", "null"]])

    editor.header("name", "Map values")
    tab.click("List its 2 values")
    page.get_by_label("New value").first.fill("Ada")
    expect(editor.summaries.last).to_have_text("Map “Ada Adelie” to “Ada” in name")
    editor.header("seen", "Delete")
    tab.click("Save and run…")
    tab.click("Update schema and save")
    tab.click("Build 1 activity")
    tab.expect_states(clean="up_to_date")
    rows = [{"name": "Ada", "mass": 3750}, {"name": "Gus Gentoo", "mass": None}]
    assert studio.rows(editor.key, "clean") == rows


def test_a_formula_completes_the_columns_before_it_and_takes_listed_functions(studio, new_tab):
    rename = {"type": "rename_columns", "renames": [{"column": "seen", "to": "Last Seen"}]}
    editor = Editor(studio, new_tab, [rename])
    tab, page = editor.tab, editor.page
    editor.add("formula")
    expect(editor.preview).to_contain_text("The rows before step 2, which is not filled in yet")
    tab.click("Functions")
    page.get_by_label("Search functions").fill("upper")
    expect(page.get_by_role("menuitem").first).to_contain_text("upper(")
    page.keyboard.press("Enter")
    formula = page.get_by_role("textbox", name="Formula")
    editor.type_into(formula, '"Last S')
    page.get_by_role("option", name="Last Seen").click()
    expect(formula).to_have_text('upper("Last Seen")')
    expect(editor.marked).to_have_text(["new_column"])
    expect(editor.preview).to_contain_text("SOON")

    # Only running it shows this fault, and the engine does not say whose it is.
    formula.fill("cast(mass as integer)")
    expect(editor.preview).to_contain_text("The rows before step 2, which has an error")
    expect(editor.step(2)).to_contain_text("heavy")


def test_steps_are_previewed_disabled_moved_and_deleted(studio, new_tab):
    keep = {"type": "keep_columns", "columns": ["mass"]}
    upper = {"type": "change_case", "columns": ["mass"], "case": "upper"}
    swap = {"type": "find_replace", "columns": ["mass"], "find": "heavy", "replacement": "big"}
    editor = Editor(studio, new_tab, [keep, upper, swap])
    tab, page = editor.tab, editor.page
    tab.expect_rows([["3750"], ["HEAVY"]])
    editor.step(1).get_by_label("Preview this step").click()
    expect(editor.preview).to_contain_text("The rows after step 1 of 3")
    tab.expect_rows([["3750"], ["heavy"]])
    tab.click("Show the result")

    editor.summaries.nth(2).press("Alt+ArrowUp")
    expect(editor.summaries.nth(1)).to_be_focused()
    tab.expect_rows([["3750"], ["BIG"]])
    editor.step(3).get_by_role("switch", name="Enabled").press("Space")
    tab.expect_rows([["3750"], ["big"]])

    editor.step(1).locator(".step-number").drag_to(
        editor.step(3), target_position={"x": 99, "y": 30}
    )
    order = ["Replace “heavy” with “big” in mass", "Put mass in upper case", "Keep only mass"]
    expect(editor.summaries).to_have_text(order)
    editor.step(3).get_by_label("Step actions").click()
    tab.follow("Duplicate")
    expect(editor.summaries).to_have_text([*order, order[2]])
    editor.step(1).get_by_label("Step actions").click()
    tab.follow("Delete")
    tab.expect_rows([["3750"], ["heavy"]])
    page.get_by_role("listitem").get_by_role("button", name="Undo").click()
    expect(editor.summaries).to_have_text([*order, order[2]])


@pytest.mark.every
def test_every_type_of_step_has_a_form_and_settings_that_can_be_saved(studio, new_tab):
    editor = Editor(studio, new_tab, [])
    tab, page = editor.tab, editor.page
    for index in range(len(STEPS)):
        page.get_by_role("button", name="Add step").press("Enter")
        page.get_by_role("menuitem").nth(index).click()
        expect(editor.step(index + 1).locator(".step-form input").first).to_be_visible()
    tab.click("Save")
    tab.click("Save it as it is")
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    [recipe] = studio.api("GET", f"projects/{editor.key}/flow/")["recipes"]
    types = [get_args(each.model_fields["type"].annotation)[0] for each in STEPS]
    assert sorted(each["type"] for each in recipe["settings"]["steps"]) == sorted(types)
