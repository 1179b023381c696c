import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def test_a_dataset_is_written_to_a_table(studio, new_tab, tmp_path):
    address = {"type": "sqlite", "path": str(tmp_path / "reports.db")}
    studio.api(
        "POST", "connections/", {"name": "reports", "address": address, "allow_writes": True}
    )
    key = studio.apply({"sums": "select 7 as total"})
    tab = new_tab(studio, key)

    tab.menu("sums", "Add recipe", "Write table")
    tab.choose("Connection", "reports")
    tab.page.get_by_role("textbox", name="Table", exact=True).fill("monthly sums")
    tab.expect_rows([["7"]])
    assert not (tmp_path / "reports.db").exists()
    tab.click("Create")
    expect(tab.node("sums_written")).to_be_visible()
    tab.start_build("sums_written", ["sums", "sums_written"])
    tab.expect_states(sums_written="up_to_date")
    with closing(sqlite3.connect(tmp_path / "reports.db")) as database:
        assert database.execute('select * from "monthly sums"').fetchall() == [(7,)]
