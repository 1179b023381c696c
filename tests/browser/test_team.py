"""Several people, each in a browser of their own."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.browser.tab import Tab

PASSWORD = "seven green rivers"
EDITING = re.compile(
    r"^(Add|Build|Check|Clear|Create|Delete|Edit|Go back|Insert|Make|Move|New|Paste|Propagate|Redo"
    r"|Remove|Rename|Restore|Retry|Revert|Run\b|Save|Tidy|Train|Undo|Upload|Dataset$|Recipe$)"
)


@pytest.fixture
def sign_in(browser, studio):
    tabs = []
    with ExitStack() as contexts:

        def open_tab(name, path):
            context = browser.new_context(viewport={"width": 1280, "height": 720})
            tabs.append(tab := Tab(contexts.enter_context(context).new_page()))
            tab.page.goto(f"{studio.url}{path}")
            tab.page.get_by_label("Username").fill(name)
            tab.page.get_by_label("Password").fill(PASSWORD)
            tab.click("Sign in")
            return tab

        yield open_tab
        assert [error for tab in tabs for error in tab.errors] == []


def expect_nothing_to_edit(tab):
    for role in ("button", "menuitem"):
        offers = tab.page.get_by_role(role, name=EDITING)
        expect(offers.and_(tab.page.locator(":not(.step-summary)"))).to_have_count(0)


def test_a_new_account_is_made_a_viewer_and_reads_every_page(studio, new_tab, sign_in):
    key = "viewed"
    studio.api("POST", "projects/example/duplicate/", {"key": key, "name": "Viewed"})
    job = studio.build(key, "catalogue")
    admin = new_tab(studio)
    admin.click("Account")
    admin.follow("Accounts")
    admin.click("New account")
    admin.dialog.get_by_label("Username").fill("vera")
    admin.dialog.get_by_label("Password", exact=True).fill(PASSWORD)
    admin.click("Add account")
    expect(admin.page.get_by_role("table", name="Accounts")).to_contain_text("vera")
    admin.visit(f"/projects/{key}/settings")
    admin.choose("Add a member", "vera")
    admin.click("Add")
    expect(admin.page.get_by_text("vera is now a viewer")).to_be_visible()

    vera = sign_in("vera", "/")
    page = vera.page
    expect(page.locator(".project-card")).to_have_text(re.compile("^Viewed.*Viewer"))
    vera.click("Viewed", "link")
    expect(page.get_by_text("View only")).to_be_visible()
    flow = studio.api("GET", f"projects/{key}/flow/")
    ids = {each["name"]: each["id"] for kind in ("items", "recipes") for each in flow[kind]}
    vera.node("catalogue").click()
    for pressed in ("ArrowRight", "Delete", "b", "F2", "Control+z"):
        page.keyboard.press(pressed)
    vera.node("catalogue").click(button="right")
    expect(page.get_by_role("menuitem", name="Export")).to_be_visible()
    expect(vera.dialog).to_have_count(0)
    expect_nothing_to_edit(vera)
    studio.ended(key, job)
    with page.expect_download():
        vera.follow("Export", "CSV")

    for path, shown in {
        f"datasets/{ids['catalogue']}": ".ag-row",
        f"datasets/{ids['valid_orders']}/checks": "text=Not checked",
        f"datasets/{ids['visits']}/settings": "fieldset:disabled >> text=Reading",
        f"datasets/{ids['visits']}/partitions": "text=Select all",
        f"models/{ids['delivery_time']}": "text=is not trained yet",
        f"recipes/{ids['compute_sales']}": ".cm-content[contenteditable=false]",
        f"scenarios/{flow['scenarios'][0]['id']}": ".step-summary",
        f"jobs/{job}": "text=Newly built",
        "history": ".history",
        "settings": "text=Leave…",
    }.items():
        vera.visit(f"/projects/{key}/{path}")
        expect(page.locator(shown).first).to_be_visible()
        expect_nothing_to_edit(vera)
    assert studio.api("GET", f"projects/{key}/flow/")["revision"] == flow["revision"]

    admin.page.bring_to_front()
    admin.choose("Role of vera", "Editor")
    expect(page.get_by_text("Your role is now editor")).to_be_visible()
    expect(page.get_by_label("Time zone").first).to_be_enabled()
    admin.click("Remove vera")
    admin.click("Remove")
    expect(page.get_by_text("You can no longer open Viewed")).to_be_visible()
    vera.forgive("404")


def test_two_editors_lose_nothing_of_each_other(studio, new_tab, sign_in):
    key = studio.apply({"a": "select n from numbers"})
    studio.api("POST", "accounts/", {"username": "ed", "password": PASSWORD})
    studio.api("PUT", f"projects/{key}/members/ed/", {"role": "editor"})
    admin, ed = new_tab(studio, key), sign_in("ed", f"/projects/{key}")

    ed.click("Undo")
    expect(ed.dialog).to_contain_text("came from the command line")
    ed.click("Cancel")
    ed.click("Recipe")
    expect(ed.page.get_by_role("menuitem", name="Python")).to_contain_text("may not write Python")
    ed.page.keyboard.press("Escape")

    for tab, floor in ((admin, 1), (ed, 2)):
        tab.node("compute_a").dblclick()
        tab.write_query(f"select n from numbers where n > {floor}")
    admin.click("Save")
    expect(ed.page.get_by_text("admin changed this while you were editing")).to_be_visible()
    query = ed.page.get_by_role("textbox", name="Query")
    for _ in range(2):
        with ed.page.expect_response("**/changes/") as answer:
            ed.click("Save")
        assert answer.value.status == 409
    expect(ed.page.get_by_role("alert")).to_contain_text("admin changed the settings of compute_a")
    ed.forgive("409")
    expect(query).to_contain_text("n > 2")
    ed.click("Discard mine, load theirs")
    expect(query).to_contain_text("n > 1")

    ed.write_query("select n from numbers where n > 0")
    studio.api("POST", "accounts/ed/password/", {"password": PASSWORD})
    ed.click("Save")
    expect(ed.page.get_by_role("alert")).to_contain_text("You are signed out")
    with ed.page.expect_popup() as popup:
        ed.click("Signed out. Sign in…", "link")
    popup.value.get_by_label("Username").fill("ed")
    popup.value.get_by_label("Password").fill(PASSWORD)
    popup.value.get_by_role("button", name="Sign in").click()
    expect(popup.value.get_by_role("heading", name="Projects")).to_be_visible()
    popup.value.close()
    expect(ed.page.get_by_text("Live", exact=True)).to_be_visible()
    ed.click("Save")
    expect(admin.page.get_by_role("textbox", name="Query")).to_contain_text("n > 0")
    ed.forgive("401")
    ed.errors[:] = [each for each in ed.errors if "WebSocket" not in each]

    flow = studio.api("GET", f"projects/{key}/flow/")
    ids = {each["name"]: each["id"] for each in (*flow["items"], *flow["recipes"])}
    ed.visit(f"/projects/{key}/datasets/{ids['a']}/settings?edit=schema")
    description = ed.page.get_by_role("textbox", name="Description")
    description.fill("A count")
    removal = [{"op": "remove", "id": ids[name]} for name in ("a", "compute_a")]
    studio.api("POST", f"projects/{key}/changes/", {"operations": removal})
    expect(ed.page.get_by_text("admin deleted a", exact=True)).to_be_visible()
    expect(admin.page.get_by_text("In another tab, you deleted compute_a")).to_be_visible()
    ed.click("Bring it back…")
    ed.click("Revert")
    expect(description).to_have_value("A count")
    ed.click("Save")
    expect(ed.page.get_by_text("Saved", exact=True)).to_be_visible()
