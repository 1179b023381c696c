import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

CODE = """from flowstudio.sdk import inputs, outputs
frame = inputs["numbers"].to_pandas()
print("rows:", len(frame))
outputs["doubled"].write(frame.assign(twice=frame["{column}"] * 2))
"""


def test_the_python_form(studio, new_tab):
    key = studio.apply({})
    tab = new_tab(studio, key)
    tab.menu("numbers", "Add recipe", "Python")
    code = tab.page.get_by_role("textbox", name="Code")
    tab.page.get_by_role("combobox", name="Output name").fill("doubled")
    expect(code).to_contain_text('outputs["doubled"].write(frame)')
    tab.click("Run preview")
    tab.expect_rows([["1"], ["2"], ["3"]])

    code.fill("inputs[")
    code.press_sequentially('"nu')
    expect(tab.page.get_by_role("option", name="numbers").locator("visible=true")).to_be_visible()

    code.fill(CODE.format(column="m"))
    code.press("Control+Enter")
    expect(tab.page.get_by_role("region", name="Code")).to_contain_text("Line 4: KeyError: 'm'")
    expect(tab.page.get_by_role("region", name="Printed output")).to_contain_text("rows: 3")

    code.fill(CODE.format(column="n"))
    tab.click("Create and run…")
    tab.click("Build 1 activity")
    tab.expect_states(doubled="up_to_date")
    assert studio.rows(key, "doubled")[-1] == {"n": 3, "twice": 6}
