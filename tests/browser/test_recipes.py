from playwright.sync_api import expect

from tests.services import eventually


def test_filter_and_sync_forms(studio, new_tab):
    key = studio.apply({}, variables={"floor": 2})
    tab = new_tab(studio, key)
    tab.menu("numbers", "Add recipe", "Filter")
    tab.click("Create")
    expect(tab.dialog).to_contain_text("This recipe cannot run yet")
    tab.click("Cancel")
    tab.choose("Column", "n")
    tab.choose("Operator", "is at least")
    value = tab.page.get_by_label("Value", exact=True)
    value.fill("many")
    expect(tab.page.get_by_role("group", name="Condition")).to_contain_text("n holds numbers")
    value.fill("${floor}")
    tab.expect_rows([["2"], ["3"]])
    tab.click("Create")
    tab.menu("numbers_filtered", "Add recipe", "Sync")
    tab.click("Create and run…")
    tab.click("Build 2 activities")
    tab.expect_states(numbers_filtered_copy="up_to_date")
    assert studio.rows(key, "numbers_filtered_copy") == [{"n": 2}, {"n": 3}]


def test_saving_offers_the_schema_difference(studio, new_tab):
    key = studio.apply({"a": "select n, 'x' as old from numbers"})
    tab = new_tab(studio, key)
    tab.node("compute_a").dblclick()
    tab.write_query("select n / 2 as n, true as new from numbers")
    tab.click("Save")
    difference = tab.dialog.get_by_role("row")
    expect(difference).to_have_text(
        ["Removedoldstring", "Addednewboolean", "New typeninteger → float"]
    )
    tab.click("Save without updating")
    expect(tab.page.get_by_text("differ from its output's schema")).to_be_visible()
    tab.click("Run…")
    tab.click("Update schema and save")
    tab.click("Build 1 activity")
    tab.expect_states(a="up_to_date")
    assert studio.rows(key, "a")[0] == {"n": 0.5, "new": True}


def test_bad_sql_is_explained_at_its_line_and_never_lost(studio, new_tab):
    tab = new_tab(studio, studio.apply({"a": "select n from numbers"}))
    tab.node("compute_a").dblclick()
    form = tab.page.get_by_role("region", name="Query")
    tab.write_query("select n\nfrom read_csv('other.csv')")
    expect(form).to_contain_text("Line 2: read_csv() is not allowed")
    tab.click("Save")
    expect(tab.page.get_by_role("alert").first).to_contain_text("Nothing was saved")
    tab.click("Jobs", "link")
    expect(tab.dialog).to_contain_text("Leave without saving?")
    tab.click("Cancel")
    expect(form).to_contain_text("other.csv")


def test_a_save_on_the_heels_of_typing_keeps_the_text(studio, new_tab):
    key = studio.apply({"a": "select n from numbers"})
    tab = new_tab(studio, key)
    tab.node("compute_a").dblclick()
    query = tab.page.get_by_role("textbox", name="Query")
    for more in (" where n > 1", " limit 9"):
        query.click()
        tab.page.keyboard.press("Control+End")
        tab.page.keyboard.type(more)
        with tab.page.expect_response("**/changes/"):
            tab.page.keyboard.press("Control+s")
        tab.page.wait_for_timeout(1200)  # The editor puts off new values for a while after a key.
    expect(query).to_have_text("select n from numbers where n > 1 limit 9")
    [recipe] = studio.api("GET", f"projects/{key}/flow/")["recipes"]
    assert recipe["settings"]["query"] == query.inner_text()


def test_a_stale_edit_is_refused_and_kept(studio, new_tab):
    key = studio.apply({"a": "select n from numbers"})
    first, second = new_tab(studio, key), new_tab(studio, key)
    for tab, floor in ((first, 1), (second, 2)):
        tab.node("compute_a").dblclick()
        tab.write_query(f"select n from numbers where n > {floor}")
    first.click("Save")
    expect(first.page.get_by_text("Saved", exact=True)).to_be_visible()
    second.click("Save")
    expect(second.page.get_by_text("changed the settings of compute_a")).to_be_visible()
    second.forgive("409")
    expect(second.page.get_by_role("textbox", name="Query")).to_contain_text("n > 2")
    second.click("Overwrite theirs")
    expect(first.page.get_by_role("textbox", name="Query")).to_contain_text("n > 2")


def test_saving_one_variable_leaves_the_others_exact(studio, new_tab):
    variables = {"big": 9007199254740993, "code": "007", "rate": 2.0}
    key = studio.apply({}, variables=variables)
    tab = new_tab(studio, key)
    tab.click("Settings", "link")
    tab.click("Add variable")
    tab.page.get_by_label("Variable name").last.fill("floor")
    tab.page.get_by_label("Variable value").last.press_sequentially("-1.5")
    tab.click("Save")

    def saved():
        return studio.api("GET", f"projects/{key}/flow/")["settings"]["variables"]

    eventually(lambda: "floor" in saved())
    assert repr(sorted(saved().items())) == repr(sorted((variables | {"floor": -1.5}).items()))


def test_a_new_recipe_can_take_over_a_dataset_and_its_readers(studio, new_tab):
    key = studio.apply({"a": "select n from numbers", "b": "select max(n) as n from a"})
    tab = new_tab(studio, key)
    tab.menu("compute_a", "Delete…")
    tab.click("Delete")
    expect(tab.node("compute_a")).to_have_count(0)
    tab.menu("numbers", "Add recipe", "SQL")
    tab.write_query("select n * 10 as n, 1 as one from numbers;")
    tab.choose("Output name", "a")
    tab.click("Create")
    tab.click("Update schema and save")
    tab.start_build("b", plan=["a", "b"])
    tab.expect_states(b="up_to_date")
    assert studio.rows(key, "b") == [{"n": 30}]


def test_enter_starts_a_line_and_tab_completes_a_name(studio, new_tab):
    tab = new_tab(studio, studio.apply({"a": "select n from numbers"}))
    tab.node("compute_a").dblclick()
    tab.write_query("")
    for typed, key in (("select n as num", "Enter"), ("from numb", "Tab")):
        tab.page.keyboard.type(typed)
        expect(tab.page.get_by_role("option", name="numbers")).to_be_visible()
        tab.page.wait_for_timeout(300)  # The editor ignores keys while its list is new.
        tab.page.keyboard.press(key)
    expect(tab.page.locator(".cm-line")).to_have_text(["select n as num", "from numbers"])


def test_two_tabs_that_edit_different_variables_keep_both(studio, new_tab):
    key = studio.apply({}, variables={"a": 1, "b": 1, "c": 1})
    first, second = new_tab(studio, key), new_tab(studio, key)
    for tab, index in ((first, 0), (second, 1)):
        tab.click("Settings", "link")
        tab.page.get_by_label("Variable value").nth(index).fill("2")
    second.page.get_by_role("button", name="Remove variable").last.click()
    first.click("Save")
    expect(first.page.get_by_text("Saved", exact=True)).to_be_visible()
    expect(second.page.get_by_text("changed this while you were editing")).to_be_visible()
    second.click("Save")
    expect(second.page.get_by_text("Saved", exact=True)).to_be_visible()
    assert studio.api("GET", f"projects/{key}/flow/")["settings"]["variables"] == {"a": 2, "b": 2}
