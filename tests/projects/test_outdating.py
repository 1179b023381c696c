import os

import pytest

from tests.studio import ORDERS, SHOP


@pytest.fixture
def built(shop):
    shop.build()
    return shop


def test_labels_outdate_nothing(built):
    built.change({"op": "add", "node": {"kind": "zone", "id": "z", "name": "North"}})
    for name in ("orders", "big"):
        schema = [{**each, "description": "Hi"} for each in built.nodes()[name]["schema"]]
        built.update(name, name=f"new {name}", zone="z", rebuild="explicit", schema=schema)
    built.update("compute_big", name="r", description="Hi", tags=["a"], position={"x": 0, "y": 0})
    built.configure(name="Renamed", variables={"floor": 10, "unused": 2})
    assert built.outdated() == {}
    built.build("new big", mode="only")
    assert built.rows("new big") == [["2", "Rome", "20"], ["3", "Oslo", "30"]]


def test_an_edit_outdates_what_lies_downstream_until_it_is_taken_back(built):
    settings = built.nodes()["compute_big"]["settings"]
    built.update("compute_big", settings={"query": "from orders"})
    assert built.outdated() == {"big": "recipe_changed", "totals": "upstream_rebuilt"}
    built.update("compute_big", settings=settings)
    assert built.outdated() == {}
    built.configure(variables={"floor": 0})
    assert built.outdated() == {"big": "variable_changed", "totals": "upstream_rebuilt"}
    built.post("undo/")
    assert built.outdated() == {}


def test_an_input_outdates_its_readers_only_with_other_content(built):
    built.build("big", mode="only")
    assert built.outdated() == {}
    built.configure(variables={"floor": 0})
    built.build("big")
    assert built.outdated() == {"totals": "input_changed"}


def test_a_changed_file_outdates_its_readers(built):
    built.write("orders.csv", ORDERS + "4,Rome,100\n")
    assert built.outdated() == {
        "big": "source_changed",
        "copy": "source_changed",
        "totals": "upstream_rebuilt",
    }
    built.build("totals")
    assert built.rows("totals") == [["Oslo", "30"], ["Rome", "120"]]


def test_a_forced_build_reads_a_file_that_changed_without_showing_it(built):
    path = built.folder / "orders.csv"
    stat = path.stat()
    built.write("orders.csv", ORDERS.replace("30", "99"))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert built.outdated() == {}
    built.build("copy", mode="only")
    assert built.rows("copy")[-1] == ["3", "Oslo", "99"]


def test_with_a_marker_only_the_marker_counts(shop):
    shop.apply(SHOP.replace("orders.csv", "orders.csv, marker: READY"))
    shop.build()
    shop.write("orders.csv", ORDERS + "4,Rome,100\n")
    assert shop.outdated() == {}
    shop.write("READY", "")
    assert shop.outdated()["copy"] == "source_changed"
    shop.build()
    assert (len(shop.rows("copy")), shop.outdated()) == (4, {})


def test_another_path_outdates_though_the_marker_stays(shop):
    shop.write("READY", "")
    shop.write("other.csv", ORDERS + "4,Rome,100\n")
    shop.apply(SHOP.replace("orders.csv", "orders.csv, marker: READY"))
    shop.build()
    shop.apply(SHOP.replace("orders.csv", "other.csv, marker: READY"))
    assert shop.outdated()["copy"] == "source_changed"
