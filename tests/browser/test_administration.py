import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.receivers import webhook

pytestmark = pytest.mark.every


def test_a_connection_is_tested_saved_renamed_and_deleted(studio, new_tab, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.execute("create table orders (n)")
    tab = new_tab(studio)
    tab.click("Account")
    tab.follow("Connections")
    tab.click("New connection")
    tab.click("Test")
    expect(tab.dialog.get_by_text("Fill this in")).to_have_count(3)
    tab.dialog.get_by_label("Name").fill("managed")
    tab.choose("Kind", "SQLite")
    tab.dialog.get_by_label("Path").fill(str(tmp_path / "shop.db"))
    tab.click("Test")
    expect(tab.dialog).to_contain_text("found 1 table")
    tab.click("Save")
    tab.click("All projects may use managed")
    tab.dialog.get_by_label("Only some projects").check()
    tab.click("Save")
    expect(tab.page.get_by_label("No project may use managed")).to_be_visible()
    tab.click("Edit managed")
    tab.dialog.get_by_label("Name").fill("renamed")
    expect(tab.dialog).to_contain_text("No project uses managed")
    tab.click("Save")
    tab.click("Delete renamed")
    tab.click("Delete connection")
    expect(tab.page.get_by_text("renamed")).to_have_count(0)


def test_a_folder_is_allowed_browsed_and_revoked(studio, new_tab, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop/stock.csv").write_text("n\n1\n")
    key = studio.apply({})
    admin = new_tab(studio)
    admin.click("Account")
    admin.follow("Allowed folders")
    admin.page.get_by_label("Folder on the server").fill(str(tmp_path))
    admin.click("Allow folder")
    expect(admin.page.get_by_text(str(tmp_path))).to_be_visible()

    tab = new_tab(studio, key)
    tab.click("Dataset")
    tab.follow("Files on the server")
    for name in (str(tmp_path), "shop", "Use this folder"):
        tab.click(name)
    expect(tab.dialog.get_by_role("textbox", name="Path")).to_have_value(str(tmp_path / "shop"))
    tab.click("stock.csv")
    tab.click("Add dataset")
    expect(tab.node("stock")).to_be_visible()

    admin.page.bring_to_front()
    admin.click(f"Revoke {tmp_path}")
    admin.click("Revoke folder")
    tab.expect_states(stock="broken")


def test_a_channel_is_tested_saved_and_shown_with_its_scenarios(studio, new_tab):
    key = studio.apply({}, scenarios={"nightly": {"reporters": [{"channel": "chat"}]}})
    tab = new_tab(studio)
    tab.click("Account")
    tab.follow("Channels")
    tab.click("New channel")
    tab.click("Send a test")
    expect(tab.dialog.get_by_text("Fill this in")).to_have_count(2)
    tab.dialog.get_by_label("Name").fill("chat")
    tab.choose("Kind", "Webhook, such as Slack")
    with webhook() as hook:
        tab.dialog.get_by_label("URL").fill(hook.url)
        tab.click("Save")
        expect(tab.page.get_by_role("row")).to_contain_text(f"Used by nightly in {key}")
        tab.click("Edit chat")
        expect(tab.dialog.get_by_label("URL")).to_have_value("")
        tab.click("Send a test")
        expect(tab.dialog).to_contain_text("The webhook took the message.")
        assert len(hook.bodies) == 1
    tab.click("Cancel")
    tab.click("Delete chat")
    expect(tab.dialog).to_contain_text("nightly")
    tab.click("Delete channel")
    expect(tab.page.get_by_text("No channels yet")).to_be_visible()
