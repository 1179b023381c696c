from playwright.sync_api import expect


def test_a_check_is_tried_saved_and_leads_from_a_failed_job_to_its_rows(studio, new_tab):
    key = studio.apply(
        {"copy": "select * from numbers", "known": "select range as id from range(9)"}
    )
    studio.ended(key, studio.build(key, "copy", "known"))
    tab = new_tab(studio, key)
    page = tab.page
    dialog, trial = page.get_by_role("dialog"), page.get_by_role("region", name="Trial")

    tab.node("copy").dblclick()
    page.locator(".column-header").click(button="right")
    tab.follow("Add a data check", "Range…")
    dialog.get_by_label("Maximum").fill("many")
    expect(dialog).to_contain_text('"many" is not one')
    dialog.get_by_label("Maximum").fill("2")
    expect(trial).to_contain_text("n must be at most 2, but 1 of 3 rows is not.")
    tab.choose("If it fails", "Warning")
    tab.click("Save")
    expect(page.get_by_text("The current data has not been checked")).to_be_visible()

    tab.click("Add a check")
    tab.choose("Type", "Present in another dataset")
    tab.choose("Columns", "n")
    trial.click()
    tab.choose("Other dataset", "known")
    tab.choose("Look n up in", "id")
    expect(trial).to_contain_text("It passes")
    tab.click("Save")
    expect(dialog).to_have_count(0)
    tab.click("Check now")
    expect(page.get_by_role("link", name="1 offending row")).to_be_visible()

    (studio.folder / f"{key}.csv").write_text("n\n1\n404\n")
    tab.click("Back to the Flow", "link")
    expect(tab.node("copy").get_by_role("img", name="Data checks: 1 warning")).to_be_visible()
    tab.start_build("copy", ["copy"])
    link = page.get_by_role("link", name="See what the data check found")
    expect(link).to_be_visible()
    link.click()
    expect(dialog).to_contain_text("This data was not published")
    expect(dialog.get_by_role("gridcell", name="404")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("row", name="Built, not published")).to_contain_text("1 error")
    expect(page.get_by_role("figure", name="Rows")).to_be_visible()

    tab.click("Back to the Flow", "link")
    tab.menu("known", "Delete…")
    expect(dialog).to_contain_text("Those checks are removed from copy.")
    tab.click("Delete")
    expect(tab.node("known")).to_have_count(0)
    [copy] = (e for e in studio.api("GET", f"projects/{key}/flow/")["items"] if e["name"] == "copy")
    assert [(each["type"], each["max"]) for each in copy["checks"]] == [("range", 2)]
