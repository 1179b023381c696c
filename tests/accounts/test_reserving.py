"""Connections that only some projects may use."""

import sqlite3
from contextlib import closing

import pytest

FLOW = """
format: 1
key: shop
datasets:
  orders: {source: {type: sql, connection: main, table: orders}}
  one:
  written:
recipes:
  compute_one: {type: sql, inputs: [], outputs: [one], settings: {query: select 1 as n}}
  compute_written:
    type: write_table
    inputs: [one]
    outputs: [written]
    settings: {connection: main, table: written}
"""
SOURCE = {"source": {"type": "sql", "connection": "main", "table": "orders"}}


@pytest.fixture
def main(root):
    with closing(sqlite3.connect(path := root.folder / "main.db")) as database:
        database.executescript("create table orders (n integer); insert into orders values (1)")
    main = {"name": "main", "address": {"type": "sqlite", "path": str(path)}, "allow_writes": True}
    root.post("/connections/", main, 201)
    return main


def test_only_its_projects_read_write_or_list_a_connection(studio, root, main):
    studio.apply(FLOW)
    studio.post("duplicate/", {"key": "other"}, 201)
    assert root.get("/connections/main/projects/") == {"projects": None}
    root.put("/connections/main/projects/", {"projects": ["shop"]}, 204)
    root.put("/connections/main/", main)
    assert studio.rows("orders") == [["1"]]
    studio.get("/connections/main/tables/")
    studio.post("/projects/other/source-preview/", SOURCE, 422)
    [notice] = [
        each
        for each in studio.post("duplicate/", {"key": "third"}, 201)["notices"]
        if each["names"] == ["main"]
    ]
    assert notice["kind"] == "missing_connections"
    studio.join("viewer")
    studio.get("/connections/main/tables/", 403)

    studio.join("owner")
    root.put("/connections/main/projects/", {"projects": ["other"]}, 204)
    assert "may not use" in studio.get("items/orders/rows/", 422)["message"]
    assert "may not use" in studio.build("written", ending="failed")["message"]


def test_a_deleted_projects_key_brings_no_access(shop, root, main):
    root.put("/connections/main/projects/", {"projects": ["shop"]}, 204)
    wrong = root.put("/connections/main/projects/", {"projects": ["later"]}, 400)
    assert wrong["field"] == "projects"
    shop.delete("")
    shop.post("/projects/", {"key": "shop", "name": "Shop"}, 201)
    shop.post("source-preview/", SOURCE, 422)
    assert root.get("/connections/main/projects/") == {"projects": []}


def test_the_flags(run):
    assert run("connections add main --sqlite main.db --projects absent").status == 2
    assert run("connections add main --sqlite main.db --projects shop").status == 0
    assert run("connections").out.endswith("\treads\tonly shop\n")
    assert run("connections test main --all-projects").status == 2
    assert run("connections edit main --all-projects").status == 0
    assert run("connections").out.endswith("\treads\n")
    assert run("channels add mail --host localhost --sender a@example.com --projects=").status == 0
    assert run("channels").out.endswith("\tno project\n")
