"""Follows docs/tutorial.md. With TUTORIAL_PICTURES set, it also takes the pictures anew."""

import os
import re

from playwright.sync_api import expect

from tests.test_docs import ROOT, page

TEXT = page("tutorial.md")


def test_the_tutorial(studio, new_tab):
    orders, customers, next_orders = re.findall(r"```csv\n(.*?)```", TEXT, re.DOTALL)
    report = [[*each] for each in re.findall(r"\| (\w+) \| (\d+) \| (\d+) \|", TEXT)]
    tab = new_tab(studio)

    def picture(name):
        if os.environ.get("TUTORIAL_PICTURES"):
            tab.page.wait_for_timeout(1500)
            tab.page.screenshot(path=ROOT / f"docs/images/tutorial-{name}.png")

    def create(output, shown=None):
        tab.page.get_by_role("combobox", name="Output name").fill(output)
        if shown:
            tab.page.get_by_role("heading", name="Preview").click()
            picture(shown)
        tab.click("Create")

    tab.click("New project")
    tab.page.get_by_label("Name").fill("Tutorial")
    tab.click("Create")
    tab.drop("orders.csv", orders, at=(160, 240))
    expect(tab.dialog.get_by_role("button", name="Add dataset")).to_be_focused()
    picture("import")
    tab.click("Add dataset")
    tab.expect_states(orders="source")
    tab.add_file("customers.csv", customers, at=(160, 400))

    tab.menu("orders", "Add recipe", "Join")
    tab.choose("Add input", "customers")
    expect(tab.page.get_by_role("region", name="Preview")).to_contain_text("5 rows, 7 columns")
    create("sales", "join")
    tab.menu("sales", "Add recipe", "Group")
    tab.choose("Keys", "country")
    tab.page.keyboard.press("Escape")
    tab.click("Add aggregate")
    tab.choose("Column", "amount")
    tab.page.get_by_label("Output column").last.fill("revenue")
    tab.expect_rows(report)
    create("report")

    tab.menu("report", "Build…")
    tab.expect_plan(["sales", "report"])
    picture("build")
    tab.page.keyboard.press("Enter")
    tab.expect_states(report="up_to_date")
    tab.node("report").dblclick()
    tab.expect_rows(report)
    tab.click("Export")
    with tab.page.expect_download() as download:
        tab.follow("Excel")
    assert download.value.suggested_filename == "report.xlsx"

    tab.click("Back to the Flow", "link")
    tab.drop("orders.csv", next_orders, on="orders")
    expect(tab.schema_changes).to_have_text(["Addedchannelstring"])
    tab.click("Replace and propagate")
    expect(tab.page.get_by_role("button", name="Accept all and build")).to_be_enabled()
    picture("propagate")
    tab.click("Accept all and build")
    expect(tab.page.get_by_text("Propagated and built")).to_be_visible()
    assert {each["channel"] for each in studio.rows("tutorial", "sales")} == {"web", "shop"}
    assert [[*map(str, each.values())] for each in studio.rows("tutorial", "report")] == report
