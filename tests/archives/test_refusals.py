"""Each bad archive is refused with its cause, and leaves nothing behind."""

import errno
import json
import random
import stat
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipInfo

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile

from flowstudio.core import limits
from flowstudio.projects import memos
from flowstudio.projects.archives import layout, unpacking
from flowstudio.projects.models import Project, Version
from tests.archives.helpers import archive, send, unzipped, with_json, zipped
from tests.projects.test_malformed_requests import mutations


def footprint():
    folders = {*(settings.HOME / "projects").iterdir()}
    return Project.objects.count(), Version.objects.count(), folders


@pytest.fixture
def members(shop):
    shop.build("totals")
    return unzipped(archive(shop))


@pytest.fixture
def refused(shop, members):
    before = footprint()

    def check(data, words, status=400):
        assert words in send(shop, data, status, key="new")["message"]
        assert footprint() == before

    return check


def tables(members):
    return [name for name in members if name.endswith(".parquet")]


def test_what_is_no_whole_archive(members, refused):
    whole, (table, _) = zipped(members, method=ZIP_STORED), tables(members)
    refused(b"id,city\n", "shop.zip was not imported. It is not a zip file")
    refused(whole[:-30], "its end is cut off")
    refused(zipped({"a.txt": "a"}), "not the archive of a project")
    refused(whole.replace(b"PAR1", b"PAR2", 1), f"{table} is damaged")
    refused(zipped(members | {"flow.json": "{"}), "flow.json is not JSON")
    refused(zipped(members | {"memos.json": "[" * 100_000}), "memos.json is not JSON")
    refused(zipped(members, method=ZIP_BZIP2), "another method than deflate")
    for name in (table, "flow.json", "partitions.jsonl"):
        refused(zipped({k: v for k, v in members.items() if k != name}), f"It lacks {name}")
    newer = with_json(members | {"new": ""}, "archive.json", lambda m: m.update(format=2, more=1))
    refused(newer, "It has the format 2, and Flow Studio")


def test_members_that_do_not_belong(shop, members, refused):
    for name in ("../out.txt", "uploads/../../out.txt", str(shop.folder / "out.txt"), "a\\b"):
        refused(zipped(members, (name, "x")), "leads out of the archive")
    link = ZipInfo(f"uploads/{'0' * 32}")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    refused(zipped(members, (link, str(shop.folder / "orders.csv"))), "is a link")
    refused(zipped(members, ("flow.json", "{}")), 'holds "flow.json" twice')
    refused(zipped(members, ("notes.txt", "")), "no part of an archive")
    refused(zipped(members, (link.filename, "")), "nothing in the project uses")


def test_limits(members, refused, monkeypatch):
    monkeypatch.setattr(limits, "ALWAYS_UNPACKED_BYTES", 10**5)
    refused(zipped(members | {tables(members)[0]: bytes(10**7)}), "It unpacks to more than")
    monkeypatch.setattr(layout, "MAX_DOCUMENT_BYTES", 10**4)
    refused(zipped(members | {"flow.json": " " * 10**5}), "flow.json is larger than 10 kB")
    refused(zipped(members | {"partitions.jsonl": " " * 10**5}), "line 1 is larger than 10 kB")
    monkeypatch.setattr(layout, "MAX_FILES", 1)
    refused(zipped(members), "more than 1 files")


def test_rows_that_do_not_hold(shop, members, refused):
    def row(words, **fields):
        refused(with_json(members, "partitions.jsonl", lambda rows: rows[0].update(fields)), words)

    def version(words, **fields):
        row(words, version=first["version"] | fields)

    first, second = map(json.loads, members["partitions.jsonl"].splitlines())
    theirs = f"../../{shop.project.uid.hex}/versions/{first['version']['files'][0]}"
    for file in (theirs, str(shop.folder / "orders.csv"), f"{first['item']}/*.parquet"):
        version("is not the name of a file in the project", files=[file])
    version("belongs to another item", files=second["version"]["files"])
    version("It has 2 rows, and states 3", rows=3)
    version("is not a type", schema=[["id", "integer); drop"]])
    version(
        "turns id from date to integer", schema=[["id", "date"], *first["version"]["schema"][1:]]
    )
    version("not those of its columns", digests={})
    row("does not fit the item's dimensions", partition="2024")
    row("the Flow does not have", item="nope", version=None)
    row("record.recipe: is required", record={})
    refused(with_json(members, "partitions.jsonl", lambda rows: rows.append(first)), "repeats")

    one, other = tables(members)
    refused(zipped(members | {one: members[other]}), "its Parquet file adds total; removes id")
    for content in (members[one][:-20], b"PAR1" + bytes(40) + members[one][44:], b""):
        refused(zipped(members | {one: content}), "cannot be read as Parquet")


def test_flows_that_are_not_valid(shop, members, refused):
    def node(name, words, **fields):
        def edit(flow):
            next(each for each in flow["nodes"] if each["name"] == name).update(fields)

        refused(with_json(members, "flow.json", edit), words)

    node("compute_big", "a cycle", inputs=[{"item": shop.id("totals"), "alias": "orders"}])
    node("compute_copy", 'unknown type "teleport"', type="teleport")
    node("compute_copy", "would lack its output", outputs=["nope"])
    node("copy", "Two nodes have the id", id=shop.id("big"))
    node("copy", "should match pattern", id="../up")
    node("copy", "cannot contain a NUL", description="\0")
    node(
        "orders", "should match", source={"type": "upload", "files": [{"id": "../a", "name": "a"}]}
    )


def test_a_failure_on_the_way_leaves_nothing(shop, members, refused, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(unpacking.os, "fsync", full)
        refused(zipped(members), "could not be stored: No space left", 422)
    monkeypatch.setattr(memos, "remember", full)  # The last step, after all rows are written.
    refused(zipped(members), "No space left", 422)
    before = footprint()
    shop.post("duplicate/", {"key": "new"}, 422)
    assert footprint() == before


def test_no_odd_value_or_flipped_byte_crashes_an_import(shop, members):
    chance, whole = random.Random(6), zipped(members)
    first, second = members["partitions.jsonl"].decode().splitlines()
    row = json.loads(second)
    row["version"]["warnings"] = ["A warning"]
    odd = chance.sample([*mutations(row)], 20)
    archives = [zipped(members | {"partitions.jsonl": f"{first}\n{json.dumps(e)}"}) for e in odd]
    for place in chance.sample(range(len(whole) - 600, len(whole)), 20):
        archives.append(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
    for data in archives:
        file = SimpleUploadedFile("odd.zip", data)
        response = shop.client.post(shop.url("/archives/"), {"file": file, "key": "odd"})
        assert response.status_code in (201, 400), response.content
        if response.status_code == 201:
            shop.get("/projects/odd/states/")
            shop.delete("/projects/odd/")
