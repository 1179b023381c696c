import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def test_a_table_becomes_a_dataset_that_is_refreshed_and_probed(studio, new_tab, tmp_path):
    def run(script):
        with closing(sqlite3.connect(tmp_path / "crm.db")) as database:
            database.executescript(script)

    run("create table clients (id integer, city text); insert into clients values (1, 'Oslo')")
    address = {"type": "sqlite", "path": str(tmp_path / "crm.db")}
    studio.api("POST", "connections/", {"name": "crm", "address": address})
    tab = new_tab(studio, studio.apply({}))
    page = tab.page
    tab.click("Dataset")
    tab.follow("From a database")
    tab.choose("Connection", "crm")
    tab.choose("Table", "clients")
    expect(tab.dialog.get_by_role("region", name="Preview")).to_contain_text("Oslo")
    page.get_by_role("textbox", name="Probe").fill("select count(*) from clients")
    tab.click("Run the probe")
    expect(tab.dialog.get_by_text("Gives 1")).to_be_visible()
    tab.click("Add dataset")
    expect(tab.details).to_contain_text("Dataset from a database")

    tab.node("clients").dblclick()
    expect(page.get_by_role("gridcell", name="Oslo")).to_be_visible()
    run("update clients set city = 'Rome'")
    tab.click("Refresh")
    expect(page.get_by_role("gridcell", name="Rome")).to_be_visible()

    tab.click("settings", "tab")
    page.get_by_text("A query").click()
    tab.write_query("select *, 1 as more from clients;")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("3 columns")).to_be_visible()
    tab.click("Save")
    tab.click("Update schema and save")
    expect(page.get_by_text("as the dataset's schema says")).to_be_visible()
