import random
import threading
import tracemalloc

from django.core.management import call_command

from flowstudio.core import entries
from flowstudio.core.entries import Entry
from flowstudio.projects.folders import filling
from flowstudio.storage.folders import zipped
from flowstudio.storage.store import Store
from tests.folders.conftest import (
    BY_CITY,
    apply,
    edit,
    export,
    fetch,
    held,
    stored,
    unzipped,
    uploaded,
)
from tests.studio import in_background

PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def test_each_edit_is_a_version_that_shares_unchanged_files(shop, sent_events):
    assert "has no files yet" in shop.get("items/inbox/files/", 422)["message"]
    first = edit(shop, {"a.txt": "one", "Größe 1/b [x].txt": "two", "twin": "two", "none": ""})
    assert len(stored(shop, "inbox")) == 3
    assert edit(shop, {"a.txt": "other"})["replaced"] == 1
    edit(shop, move=[{"path": "Größe 1", "to": "x/y"}], remove=["twin"])
    now = {"a.txt": b"other", "none": b"", "x/y/b [x].txt": b"two"}
    assert held(shop) == now
    assert len(stored(shop, "inbox")) == 4
    assert all(path.name.isalnum() for path in stored(shop, "inbox"))
    assert [each["type"] for each in sent_events].count("data") == 3
    state = shop.state("inbox")
    assert (state["rows"], state["files"], state["size"]) == (None, 3, 8)

    edit(shop, {"a.txt": "other"})
    last, second, _ = shop.get("items/inbox/versions/")["versions"]
    assert (last["author"], last["current"]) == ("ada", True)
    assert second["change"]["files"]["changed"] == {"count": 1, "paths": ["a.txt"]}
    assert last["change"]["files"]["removed"]["paths"] == ["Größe 1/b [x].txt", "twin"]

    assert held(shop, version=first["version"])["a.txt"] == b"one"
    shop.post("items/inbox/clear/", status=204)
    assert shop.state("inbox")["state"] == "never_built"
    shop.post(f"items/inbox/versions/{last['id']}/restore/", status=204)
    assert held(shop) == now
    edit(shop, remove=["x", "a.txt", "none"])
    assert held(shop) == {}


def test_bad_edits_change_nothing(shop, monkeypatch):
    edit(shop, {"a": "1", "d/b": "2"})
    [good] = uploaded(shop, {"new": "3"})
    paths = [
        "",
        "..",
        "../x",
        "d/../x",
        "./x",
        "/etc/x",
        "C:/x",
        "x\\y",
        "x//y",
        "x/",
        "x\0",
        "x\n",
    ]
    paths += ["\ud800", "é" * 128, "x/" * 400 + "x", "a/below", "d"]
    bodies = [{"put": [good, good | {"path": each}]} for each in [*paths, "new"]]
    bodies += [{"move": [{"path": "d/b", "to": each}]} for each in [*paths[:-1], "a"]]
    bodies += [{"put": [good | {"upload": each}]} for each in ("0" * 32, "../secret")]
    for body in [*bodies, {"remove": [""]}, {"partitions": "x"}]:
        assert shop.post("items/inbox/files/", body, 400)["message"], body
    assert 'no "gone"' in edit(shop, {"new": "3"}, remove=["a", "gone"], status=404)["message"]
    monkeypatch.setattr(entries, "MAX_FOLDER_FILES", 2)
    assert "the limit" in edit(shop, {"new": "3"}, status=400)["message"]
    assert held(shop) == {"a": b"1", "d/b": b"2"}
    assert shop.project.versions.count() == 1
    assert not shop.stray_files()


def test_only_free_folders_are_filled_by_hand(shop):
    apply(shop, folders={"inbox": {"rebuild": "protected"}}, write=export())
    assert "is built by write" in edit(shop, {"a": "1"}, "out", 400)["message"]
    assert "write-protected" in edit(shop, {"a": "1"}, "inbox", 400)["message"]
    assert "not a folder" in edit(shop, {"a": "1"}, "orders", 404)["message"]


def test_two_uploads_at_once_both_count(shop, monkeypatch):
    edit(shop, {"old": "0"})
    bob, both = shop.colleague(), threading.Barrier(2, timeout=60)
    atomic = filling.transaction.atomic

    class Together:
        """Each has stored its file before either publishes."""

        def atomic(self):
            both.wait()
            return atomic()

    monkeypatch.setattr(filling, "transaction", Together())
    with in_background(edit, bob, {"b": "2"}):
        edit(shop, {"a": "1"})
    assert held(shop) == {"a": b"1", "b": b"2", "old": b"0"}


def test_browsing_and_searching(shop):
    edit(shop, {"p10": "1", "p2": "22", "d/e/Report": "333", "d/f": "4444", "dd/g": ""})

    def listed(**query):
        return [(e["path"], e["size"]) for e in shop.get("items/inbox/files/", **query)["entries"]]

    assert listed() == [("d", 7), ("dd", 0), ("p2", 2), ("p10", 1)]
    assert listed(offset=1, limit=2) == [("dd", 0), ("p2", 2)]
    assert listed(under="d") == [("d/e", 3), ("d/f", 4)]
    assert listed(search="rep") == [("d/e/Report", 3)]
    assert held(shop, under="d/e") == {"d/e/Report": b"333"}
    shop.get("items/inbox/files/content/", 404, path="d")


def test_no_file_is_served_as_a_page(shop):
    page = "<svg onload='alert(1)'>é</svg>"
    files = {
        "a.svg": page,
        "fake.png": page,
        "real.html": PNG,
        "bin": b"\0\1",
        "long": "€" * 40_000,
    }
    edit(shop, files | {"wide": page.encode("utf-16"), "old": page.encode("cp1252")})

    def preview(path):
        return shop.get("items/inbox/files/preview/", path=path)

    assert [preview(each)["kind"] for each in files] == ["text", "text", "image", "none", "text"]
    assert {preview(each)["text"] for each in ("a.svg", "wide", "old")} == {page}
    assert (preview("long")["text"], preview("long")["truncated"]) == ("€" * 33_333, True)
    data, response = fetch(shop, "items/inbox/files/content/", path="a.svg")
    assert data == page.encode()
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"] == 'attachment; filename="a.svg"'
    assert response["X-Content-Type-Options"] == "nosniff"


def test_partitions_are_filled_and_read_apart(shop, tmp_path):
    apply(shop, folders={"inbox": BY_CITY})
    for spec in (None, "a/b", "*"):
        assert edit(shop, {"a": "1"}, partitions=spec, status=400)["field"] == "partitions"
    edit(shop, {"a": "1"}, partitions="Oslo")
    edit(shop, {"a": "22"}, partitions=r"..\/..")
    assert shop.get("items/inbox/files/", 400)["field"] == "partitions"
    assert shop.get("items/inbox/files/", partitions="Oslo")["size"] == 1
    listed = shop.get("items/inbox/partitions/")["partitions"]
    assert [(each["files"], each["size"]) for each in listed] == [(1, 2), (1, 1)]
    assert held(shop) == {"city=Oslo/a": b"1", "city=..%2F../a": b"22"}
    call_command("export", "shop", "inbox", partitions="Oslo", output=tmp_path / "x.zip")
    assert unzipped((tmp_path / "x.zip").read_bytes()) == {"city=Oslo/a": b"1"}


def test_a_lost_file_is_told_and_can_be_put_again(shop):
    edit(shop, {"a": "1"})
    stored(shop, "inbox").pop().unlink()
    assert 'lost "a"' in shop.get("items/inbox/files/zip/", 422)["message"]
    edit(shop, {"a": "1"})
    assert held(shop) == {"a": b"1"}


def test_a_zip_takes_flat_memory(tmp_path):
    store, size = Store(tmp_path), 16 * 2**20
    file = store.new_version_file("f", ending="")
    (store.versions / file).write_bytes(random.Random(1).randbytes(size))
    tracemalloc.start()
    try:
        sent = sum(map(len, zipped(store, [Entry("big", size, "", file)])))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert sent > size > 2 * peak
