from playwright.sync_api import expect


def test_an_owner_sets_the_retention_and_the_versions_tell_it(studio, new_tab):
    key = studio.apply({"doubled": "select 2 * n as n from numbers"})
    studio.ended(key, studio.build(key, "doubled"))
    [item] = (e for e in studio.api("GET", f"projects/{key}/flow/")["items"] if not e["source"])
    tab = new_tab(studio, key)
    tab.page.goto(f"{studio.url}/projects/{key}/datasets/{item['id']}/versions")
    expect(tab.page.get_by_text("removed 14 days after they were replaced")).to_be_visible()
    tab.click("Retention settings", "link")
    tab.click("Change retention…")
    (logs := tab.dialog.get_by_label("Days to keep logs")).fill("")
    expect(tab.dialog).to_contain_text("Enter 0 to 36,500.")
    logs.fill("7")
    tab.dialog.get_by_label("Keep versions for ever").check()
    expect(tab.dialog).to_contain_text("This keeps less than before")
    tab.dialog.get_by_role("button", name="Save").click()
    expect(tab.page.get_by_role("row", name="Logs of jobs 7 days")).to_be_visible()
    tab.page.go_back()
    expect(tab.page.get_by_text("All versions are kept.")).to_be_visible()
