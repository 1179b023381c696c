from playwright.sync_api import expect

from tests.services import eventually, pausing


def stored(studio, key):
    flow = studio.api("GET", f"projects/{key}/flow/")
    names = {each["id"]: each["name"] for each in flow["items"]}
    return {each["name"]: each for each in flow["scenarios"]}, names


def test_a_scenario_is_made_from_a_build_run_live_and_kept_in_the_history(studio, new_tab):
    key = studio.apply(
        {
            "copy": "select * from numbers",
            "slow": f"select * from copy where {pausing(60_000)}",
            "wrong": "select error('<b>No</b> rows today')::int as n from copy",
        }
    )
    tab = new_tab(studio, key)
    page = tab.page
    steps = page.get_by_role("list", name="Steps").get_by_role("listitem")
    history = page.get_by_role("navigation", name="Runs").get_by_role("link")

    def card(name):
        return page.get_by_role("region", name=name, exact=True)

    tab.menu("copy", "Build…")
    tab.expect_plan(["copy"])
    tab.click("Make a scenario…")
    tab.dialog.get_by_label("Name").fill("nightly")
    tab.click("Create")
    expect(card("Step 1")).to_contain_text("Bring copy up to date")

    tab.click("Add step")
    tab.follow("Build")
    tab.click("Add trigger")
    tab.follow("On a schedule")
    tab.choose("Repeat", "By cron text")
    page.get_by_label("Cron text").fill("61 2 * * *")
    tab.click("Save and run")
    expect(card("Step 2")).to_contain_text("Choose what to build.")
    tab.choose("Items", "slow")
    expect(page.get_by_text("Unsaved changes")).to_be_visible()
    tab.click("Save")
    expect(page.get_by_text("Not saved.")).to_be_visible()
    expect(card("Trigger 1")).to_contain_text('cannot have "61" as its minute')
    tab.choose("Repeat", "Monthly")
    page.get_by_label("At", exact=True).fill("02:30")
    expect(card("Trigger 1")).to_contain_text("On day 1 of each month at 02:30")
    expect(page.get_by_role("list", name="Next runs")).to_contain_text(", 02:30")

    tab.click("Jobs", role="link")
    expect(tab.dialog).to_contain_text("Leave without saving?")
    tab.click("Cancel")
    tab.click("Save and run")
    expect(steps.first).to_have_attribute("data-state", "done")
    expect(steps.last.get_by_role("link")).to_contain_text("Running · 0 of 1 activity")
    assert stored(studio, key)[0]["nightly"]["triggers"][0]["cron"] == "30 2 1 * *"
    page.reload()
    tab.click("Abort")
    expect(steps.last).to_have_attribute("data-state", "aborted")

    tab.click("Edit", role="link")
    card("Step 2").get_by_role("button", name="Bring slow").click()
    page.get_by_role("combobox", name="Items").press("Backspace")
    tab.choose("Items", "wrong")
    card("Step 2").get_by_role("button", name="Bring wrong").press("Alt+ArrowUp")
    expect(card("Step 1")).to_contain_text("Bring wrong up to date")
    tab.click("Save and run")
    expect(page.get_by_role("alert")).to_contain_text("Step 1 failed: Build wrong")
    expect(page.get_by_role("alert")).to_contain_text("<b>No</b> rows today")
    expect(steps.last).to_have_attribute("data-state", "skipped")
    expect(history).to_contain_text(["Failed", "Aborted"])

    steps.first.get_by_role("link", name="Job").click()
    tab.click("scenario nightly", role="link")
    tab.click("Run again as of the same time")
    expect(history).to_contain_text(["Failed", "Failed", "Aborted"])
    again, first, _ = studio.api("GET", f"projects/{key}/scenarios/nightly/runs/")["runs"]
    assert again["scheduled_at"] == first["scheduled_at"]

    tab.click("Scenarios", role="link")
    recent = page.get_by_role("row", name="nightly").get_by_role("link", name=": Failed")
    expect(recent).to_have_count(2)
    studio.api("POST", f"projects/{key}/scenarios/nightly/runs/", {})
    expect(recent).to_have_count(3)
    tab.click("Scenario actions")
    tab.follow("Run as of…")
    tab.dialog.get_by_label("As of").fill("2012-03-03T06:00")
    tab.dialog.get_by_role("button", name="Run").click()
    expect(page.get_by_text("count from Sat 3 Mar 2012, 06:00")).to_be_visible()
    tab.forgive("400")


def test_deleting_a_dataset_takes_it_out_of_scenarios_and_widens_no_step(studio, new_tab):
    steps = [
        {"type": "build", "targets": ["kept", "doomed"]},
        {"type": "check_flow", "nodes": ["doomed"]},
        {"type": "check_data", "datasets": ["doomed"]},
        {"type": "check_flow"},
    ]
    key = studio.apply(
        {"kept": "select * from numbers", "doomed": "select * from numbers"},
        scenarios={"nightly": {"steps": steps}},
    )
    tab = new_tab(studio, key)
    tab.node("doomed").click()
    expect(tab.details.get_by_role("region", name="Scenarios")).to_contain_text("nightly")
    tab.menu("doomed", "Delete")
    expect(tab.dialog).to_contain_text("Step 1 becomes “Bring kept up to date”.")
    expect(tab.dialog).to_contain_text("Step 3, “Run the data checks of doomed”, is removed.")
    tab.click("Delete")
    expect(tab.node("doomed")).to_have_count(0)
    scenarios, names = stored(studio, key)
    build, check = scenarios["nightly"]["steps"]
    assert [names[each] for each in build["targets"]] == ["kept"]
    assert (check["type"], check["nodes"]) == ("check_flow", [])

    tab.click("Undo")
    eventually(lambda: len(stored(studio, key)[0]["nightly"]["steps"]) == len(steps))
