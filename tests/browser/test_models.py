from playwright.sync_api import expect

# The size tells the kind, and the colour tells nothing.
FRUIT = "size,colour,kind\n" + "".join(
    f"{size + row % 7},{('red', 'green')[row % 2]},{kind}\n"
    for size, kind in ((10, "cherry"), (80, "apple"))
    for row in range(30)
)


def test_a_model_is_trained_scores_rows_and_goes_back_a_version(studio, new_tab):
    (studio.folder / "fruit.csv").write_text(FRUIT)
    fruit = {"source": {"type": "files", "path": "fruit.csv"}}
    tab = new_tab(studio, studio.apply({}, datasets={"fruit": fruit}))
    page = tab.page
    preview = page.get_by_role("region", name="Preview")

    tab.menu("fruit", "Add recipe", "Train a model")
    tab.choose("Target", "kind")
    expect(preview).to_contain_text("48 rows to learn from")
    expect(preview.get_by_role("list", name="Classes")).to_contain_text("cherry")
    tab.click("Create")
    expect(tab.node("fruit_model")).to_contain_text("not trained")

    tab.menu("fruit_model", "Add recipe", "Score")
    tab.choose("Dataset", "fruit")
    expect(preview).to_contain_text("fruit_model is not trained yet")
    tab.click("Create and run…")
    tab.click("Also build fruit_model")
    tab.click("Build 2 activities")
    tab.expect_states(fruit_model="up_to_date", fruit_scored="up_to_date")
    tab.node("fruit_model").click()
    expect(tab.details).to_contain_text("Accuracy100%")

    tab.menu("fruit_model", "Open")
    expect(page.get_by_text("Accuracy 100%, against 50% for the baseline")).to_be_visible()
    matrix = page.get_by_role("region", name="Confusion matrix")
    expect(matrix.locator("td[data-right]")).to_have_text(["6", "0", "0", "6"])
    expect(page.get_by_role("list", name="Importance").locator("li").first).to_contain_text("size")

    tab.click("Open its recipe", role="link")
    page.get_by_role("checkbox", name="size").uncheck()
    tab.click("Save and run…")
    tab.click("Build 1 activity")
    tab.menu("fruit_model", "Open")
    expect(page.get_by_text("This model does not beat the baseline")).to_be_visible()
    tab.click("Back to the Flow", role="link")
    tab.expect_states(fruit_model="up_to_date", fruit_scored="outdated")

    tab.menu("fruit_model", "Open")
    tab.choose("Version", "Version 1")
    tab.click("Make active…")
    expect(tab.dialog).to_contain_text("become outdated: build fruit_scored again")
    tab.click("Make active")
    expect(page.get_by_role("combobox", name="Version")).to_have_value("Version 1 (active)")
    tab.click("Back to the Flow", role="link")
    tab.expect_states(fruit_scored="up_to_date")
    tab.menu("fruit_scored", "Explore")
    expect(page.locator('.ag-row[row-index="0"] .ag-cell').nth(4)).to_have_text("cherry")
