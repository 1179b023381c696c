"""What a copy of a project may do to the world outside it."""

import pytest

from flowstudio.administration.models import AllowedFolder, Connection
from flowstudio.projects.models import Project
from tests.archives.helpers import (
    archive,
    duplicated,
    either_way,
    imported,
    notices,
    send,
    unzipped,
    within,
)
from tests.databases.conftest import Sqlite
from tests.partitions.flows import flow, sql


@pytest.fixture
def warehouse(studio):
    database = Sqlite(studio.folder / "warehouse.db")
    database.run("vacuum")
    database.register(allow_writes=True)
    settings = {"connection": "Warehouse", "table": "sent"}
    recipe = {"type": "write_table", "inputs": ["numbers"], "settings": settings}
    datasets = {"numbers": sql("select ${n} as n"), "after": sql("from sent", "sent")}
    studio.apply(flow({"variables": {"n": 1}}, sent={"recipe": recipe}, **datasets))
    studio.build("after")
    return database


@either_way
def test_a_copy_writes_to_no_table_until_it_is_told_to(studio, warehouse, make):
    assert notices(make(studio, "trial")) == {"turned_off": ["compute_sent"]}
    other = within(studio, "trial")
    assert other.outdated() == {}
    other.post("undo/", status=400)
    other.configure(variables={"n": 2})
    other.build("after")
    assert (other.rows("after"), warehouse.run("select n from sent")) == ([["2"]], [(1,)])

    original = studio.nodes()["compute_sent"]["settings"]
    other.update("compute_sent", settings=original)
    other.build("after")
    assert warehouse.run("select n from sent") == [(2,)]


def test_a_connection_goes_by_its_name_alone(studio, warehouse):
    data = archive(studio)
    assert not any(b"warehouse.db" in each for each in unzipped(data).values())
    Connection.objects.all().delete()
    assert notices(send(studio, data, key="moved"))["missing_connections"] == ["Warehouse"]


def test_an_administrators_duplicate_keeps_a_granted_folder_and_an_import_gets_none(shop):
    shop.user.is_superuser = True
    shop.user.save()
    AllowedFolder.objects.all().delete()
    Project.objects.update(flow_folders=[str(shop.folder)])
    assert notices(duplicated(shop, "trial")) == {}
    assert within(shop, "trial").rows("orders") == shop.rows("orders")
    assert notices(imported(shop, "moved")) == {"closed_paths": [str(shop.folder / "orders.csv")]}
    refusal = within(shop, "moved").get("items/orders/rows/", 422)
    assert "outside the folders that may be read" in refusal["message"]


def test_what_was_built_from_a_database_is_judged_as_before(studio):
    database = Sqlite(studio.folder / "crm.db")
    database.run("create table people (n integer)")
    database.run("insert into people values (1)")
    database.register("crm")
    source = {"type": "sql", "connection": "crm", "table": "people"}
    source["probe"] = "select count(*) from people"
    studio.apply(flow(people={"source": source}, copy=sql("from people", "people")))
    studio.build("copy")
    data = archive(studio)
    assert len([name for name in unzipped(data) if name.endswith(".parquet")]) == 1

    assert notices(send(studio, data, key="moved")) == {}
    other = within(studio, "moved")
    assert other.outdated() == {}
    database.run("insert into people values (2)")
    other.build("copy")
    assert (other.rows("copy"), studio.rows("copy")) == ([["1"], ["2"]], [["1"]])
    Connection.objects.all().delete()
    assert notices(send(studio, data, key="far")) == {"missing_connections": ["crm"]}
