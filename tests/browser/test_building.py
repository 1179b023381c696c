from playwright.sync_api import expect

from tests.services import Studio, free_port, pausing

CHAIN = {"a": "select n from numbers", "b": "select n from a", "c": "select n from b"}


def test_the_plan_follows_each_choice(studio, new_tab):
    zoned = {name: {"zone": "late"} for name in "bc"}
    key = studio.apply(CHAIN, zones={"late": {}}, datasets=zoned)
    tab = new_tab(studio, key)
    tab.menu("a", "Rebuild behaviour", "Explicit")
    expect(tab.node("a").get_by_role("img", name="Held back")).to_be_visible()
    tab.menu("c", "Build…")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("a is not built")
    tab.click("Also build a")
    tab.click("Build 3 activities")
    tab.expect_states(c="up_to_date")

    tab.menu("b", "Build…")
    expect(tab.dialog).to_contain_text("Nothing that this build may run is outdated")
    tab.dialog.get_by_label("All upstream").check()
    tab.expect_plan(["b", "a"])
    expect(tab.dialog).to_contain_text("Held back")
    tab.dialog.get_by_label("Stop at zone boundary").check()
    expect(tab.dialog).to_contain_text("outside the zone")
    tab.dialog.get_by_role("radio", name="Downstream").click()
    tab.dialog.get_by_label("All downstream").check()
    tab.expect_plan(["c"])
    expect(tab.node("compute_c").locator(".node")).to_have_attribute("data-planned", "true")


def test_a_failure_leads_with_its_cause_and_retry_runs_the_rest(studio, new_tab):
    risky = "select if(n > ${most}, error('too large'), n) as n from a"
    key = studio.apply(CHAIN | {"b": risky}, variables={"most": 1})
    tab = new_tab(studio, key)
    tab.start_build("c", plan=["a", "b", "c"])
    expect(tab.drawer.get_by_role("alert")).to_contain_text("too large")
    expect(tab.drawer.get_by_role("link", name="Open compute_b")).to_be_visible()
    tab.expect_states(a="up_to_date", b="failed", c="never_built")

    tab.click("Settings", "link")
    tab.page.get_by_label("Variable value").fill("5")
    tab.click("Save")
    expect(tab.page.get_by_text("Saved")).to_be_visible()
    tab.click("Jobs", "link")
    tab.click("Build c", "link")
    tab.click("Retry")
    expect(tab.page.get_by_text("Done · 2 activities")).to_be_visible()
    tab.page.get_by_role("list", name="Activities").get_by_role("button").last.click()
    expect(tab.page.get_by_role("log")).to_contain_text("Wrote 3 rows to c")


def test_a_running_job_survives_a_reload_polls_nothing_and_can_be_aborted(studio, new_tab):
    key = studio.apply(CHAIN | {"b": f"select n from a where {pausing(600_000)}"})
    tab = new_tab(studio, key)
    tab.start_build("c", plan=["a", "b", "c"])
    tab.expect_states(b="running")
    tab.page.reload()
    tab.expect_states(a="up_to_date", b="running", c="waiting")
    tab.click("Log")
    expect(tab.drawer).to_contain_text("Running compute_b")
    expect(tab.drawer).to_contain_text("Waiting for b")
    tab.page.wait_for_timeout(2000)
    requests = []
    tab.page.on("request", lambda request: requests.append(request.url))
    tab.page.wait_for_timeout(3000)
    assert requests == []
    tab.click("Abort")
    expect(tab.drawer).to_contain_text("Aborted by admin")
    tab.expect_states(a="up_to_date", b="never_built")


def test_a_mismatched_schema_stops_a_build_until_it_is_accepted(studio, new_tab):
    key = studio.apply({"a": "select n from numbers", "b": "select * from a"})
    studio.apply({"a": "select n, 1 as extra from numbers", "b": "select * from a"}, key)
    tab = new_tab(studio, key)
    expect(tab.node("a").get_by_role("img", name="Schema needs attention")).to_be_visible()
    tab.menu("b", "Build…")
    expect(tab.dialog).to_contain_text("it adds extra")
    expect(tab.dialog.get_by_role("button", name="Build 2 activities")).to_be_disabled()
    tab.click("Update schemas")
    tab.click("Build 2 activities")
    tab.expect_states(b="up_to_date")
    assert studio.rows(key, "b")[0] == {"n": 1, "extra": 1}


def test_the_page_says_when_it_is_offline_and_catches_up(browser, new_tab, tmp_path):
    with Studio(tmp_path) as studio:
        port = free_port()
        key = studio.without_redis().serve(port=port).apply(CHAIN)
        tab = new_tab(studio, key)
        tab.expect_states(c="never_built")
        studio.server.terminate()
        expect(tab.page.get_by_text("Offline")).to_be_visible()
        studio.server.wait(30)
        assert studio.run("build", key, "c").returncode == 0
        studio.serve(port=port)
        tab.expect_states(c="up_to_date")
        expect(tab.page.get_by_text("Live", exact=True)).to_be_visible()
        tab.page.close()
        tab.forgive("net::ERR_")


def test_a_recipe_that_a_new_schema_breaks_opens_with_its_error(studio, new_tab):
    key = studio.apply(CHAIN)
    studio.apply(CHAIN | {"a": "select n as m from numbers"}, key)
    tab = new_tab(studio, key)
    tab.menu("c", "Build…")
    tab.click("Update schemas")
    expect(tab.dialog).to_contain_text("compute_b would be broken by the new schema of a")
    tab.click("Accept the new schemas and open compute_b", "link")
    expect(tab.page.get_by_role("region", name="Query")).to_contain_text('no column "n"')
