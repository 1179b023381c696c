from playwright.sync_api import expect


def test_each_finding_leads_to_its_fix_and_the_check_follows(studio, new_tab):
    key = studio.apply({"copy": "select * from numbers", "last": "select n from copy"})
    recipes = studio.api("GET", f"projects/{key}/flow/")["recipes"]
    last = next(each["id"] for each in recipes if each["name"] == "compute_last")

    def rewrite(query):
        operation = {"op": "update", "id": last, "fields": {"settings": {"query": query}}}
        studio.api("POST", f"projects/{key}/changes/", {"operations": [operation]})

    studio.ended(key, studio.build(key, "last"))
    tab = new_tab(studio, key)
    page = tab.page
    panel = page.get_by_role("complementary", name="Check consistency")
    findings = panel.get_by_role("list", name="Findings").get_by_role("listitem")

    tab.details.get_by_role("button", name="Check", exact=True).click()
    expect(panel).to_contain_text("No problemsChecked 2 recipes and the data of 3 datasets.")

    rewrite("select m from copy")
    expect(tab.node("compute_last").locator(".mark")).to_have_text("Broken")
    expect(findings.get_by_role("button", name="Propagate from copy")).to_be_visible()
    findings.get_by_role("button", name="Open recipe").click()
    expect(page.get_by_role("textbox", name="Query")).to_be_focused()
    rewrite("select n from copy")
    page.go_back()
    expect(panel).to_contain_text("No problems")

    (studio.folder / f"{key}.csv").write_text("n,<b>city</b>\n1,Oslo\n")
    tab.click("Check again")
    expect(findings).to_contain_text(['has the column "<b>city</b>"'])
    panel.get_by_label("Dataset definition against data").uncheck()
    expect(panel).to_contain_text("No problemsChecked 2 recipes.")
    page.reload()
    panel.get_by_label("Dataset definition against data").check()
    expect(findings).to_have_count(1)

    findings.get_by_role("button", name="Propagate schema from here").click()
    tab.click("Accept all")
    tab.click("Done")
    expect(panel.get_by_label("Dataset definition against data")).to_be_checked()
    expect(findings.locator("b")).to_have_text(["copy"])
    findings.get_by_role("button", name="Build…").click()
    tab.expect_plan(["copy"])
    page.keyboard.press("Enter")
    expect(panel).to_contain_text("No problems")
    expect(page.locator(".mark")).to_have_count(0)

    tab.menu("copy", "Check consistency")
    expect(panel).to_contain_text("Checked 1 recipe and the data of 1 dataset.")
    tab.click("Close Check consistency")
    expect(tab.details).to_be_visible()
