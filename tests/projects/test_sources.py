import os

import pytest
from django.conf import settings

from tests.studio import ORDERS, SHOP


def files(path):
    return {"type": "files", "path": str(path)}


def add_source(studio, source):
    node = {"kind": "dataset", "id": "d1", "name": "data", "source": source}
    studio.change({"op": "add", "node": node})


def test_uploads_become_a_dataset_read_in_the_order_of_their_names(shop):
    uploads = [shop.upload("b.csv", "n;s\n2;b\n"), shop.upload("../a.csv", "n;s\n1;a\n")]
    assert uploads[1]["name"] == "a.csv"
    add_source(shop, {"type": "upload", "files": uploads})
    assert shop.state("data")["rows"] is None
    assert shop.rows("data") == [["1", "a"], ["2", "b"]]
    assert (shop.state("data")["state"], shop.state("data")["rows"]) == ("source", 2)


def test_an_upload_needs_its_file(shop):
    response = shop.client.post(shop.url("uploads/"), {"file": "text"})
    assert (response.status_code, response.json()["field"]) == (400, "file")
    add_source(shop, {"type": "upload", "files": [{"id": "0" * 32, "name": "lost.csv"}]})
    assert "lost.csv is not in this project" in shop.state("data")["explanation"]


def test_a_preview_tells_what_was_found_and_how_it_differs(shop):
    path = shop.write("new.csv", "id;amount;note\n1;2,5;x\n")
    preview = shop.post("source-preview/", {"source": files(path), "item": "orders"})
    assert (preview["found"]["separator"], preview["files"]) == (";", ["new.csv"])
    difference = preview["update"]["difference"]
    assert [each["name"] for each in difference["added"] + difference["removed"]] == [
        "note",
        "city",
    ]
    assert difference["retyped"] == [{"name": "amount", "before": "integer", "after": "float"}]
    assert shop.get("flow/")["revision"] == 1


@pytest.mark.parametrize(
    ("path", "found"),
    [("in [1]", ["a.csv", "sub/b.csv"]), ("in [1]/*.csv", ["a.csv"]), ("in*/*/b.*", None)],
)
def test_folders_and_globs_leave_out_what_is_not_data(shop, path, found):
    for name in ("sub/b.csv", "a.csv", "_SUCCESS", ".hidden.csv", "~$a.csv", "_temp/c.csv"):
        shop.write(f"in [1]/{name}", "n\n1\n")
    preview = shop.post("source-preview/", {"source": files(shop.folder / path)})
    assert preview["files"] == (found or ["in [1]/sub/b.csv"])


def test_paths_that_cannot_be_read_say_why(shop):
    (shop.folder / "link").symlink_to(settings.HOME)
    shop.write("odd/" + os.fsdecode(b"caf\xe9.csv"), ORDERS)
    for path, words in (
        (shop.folder / "absent.csv", "There is no file at"),
        (shop.folder / "link" / "secret_key", "follows a link out of"),
        (shop.folder / "odd", "is not UTF-8"),
        (shop.folder / ("x" * 5000), "Cannot read"),
        ("orders.csv", "is a relative path"),
    ):
        assert words in shop.post("source-preview/", {"source": files(path)}, 422)["message"]


def test_a_source_whose_file_comes_late_is_kept_and_then_builds(studio):
    studio.apply(SHOP)
    assert studio.state("orders")["state"] == "broken"
    assert "orders cannot be read" in studio.start("totals", status=400)["message"]
    studio.write("orders.csv", ORDERS)
    studio.build("totals")
    assert studio.rows("totals") == [["Oslo", "30"], ["Rome", "20"]]
    assert [each["name"] for each in studio.nodes()["totals"]["schema"]] == ["city", "total"]
