import errno
import json
import os
import tracemalloc
from pathlib import Path

import duckdb
import pytest

from flowstudio.core.planning.facts import BuildRecord
from flowstudio.projects.archives import layout, leaving
from flowstudio.projects.archives.arriving import ImportOptions, import_project
from flowstudio.projects.archives.packing import packable, packed
from flowstudio.projects.models import Partition, Project, Version
from tests.archives.helpers import (
    archive,
    chunks,
    duplicated,
    either_way,
    fill,
    imported,
    notices,
    send,
    states,
    unzipped,
    within,
    zipped,
)
from tests.partitions.flows import flow, partitions, sql
from tests.studio import in_background


@either_way
def test_a_copy_has_the_same_states_and_data_and_a_life_of_its_own(studio, make):
    before, rows = states(fill(studio)), studio.rows("priced")
    made, other = make(studio, "trial"), within(studio, "trial")
    assert (made["name"], notices(made)) == ("Shop (trial)", {"python": ["compute_daily"]})
    assert other.nodes() == studio.nodes()
    assert other.get("flow/")["settings"]["variables"] == {"floor": 10, "huge": 1e22}
    assert states(other) == before
    assert other.outdated() == {"stale": "variable_changed", "unbuilt": "never_built"}
    for name in ("cities", "daily"):
        assert partitions(other, name) == partitions(studio, name)
        assert other.rows(name) == studio.rows(name)
    assert other.get("jobs/")["total"] == 0

    assert len(other.build("stale", "unbuilt")["activities"]) == 2
    assert states(studio) == before
    make(studio, "second")
    within(studio, "second").delete("")
    assert studio.rows("priced") == rows
    studio.delete("")
    assert (other.rows("priced"), len(other.rows("sales"))) == (rows, 3)


@either_way
def test_without_data_uploads_are_said_to_be_missing(studio, make):
    studio.apply(flow())
    source = {"type": "upload", "files": [studio.upload("sales.csv", "n\n1\n")]}
    studio.apply(flow(sales={"source": source}, copy=sql("from sales", "sales")))
    studio.build("copy")
    made, other = make(studio, "bare", data=False), within(studio, "bare")
    assert (made["data"], notices(made)["missing_uploads"]) == (False, ["sales"])
    assert (
        "sales.csv is not in this project. Upload it again" in other.state("sales")["explanation"]
    )
    project = Project.objects.get(key="bare")
    assert not project.partitions.exists()
    assert not any(project.store.root.iterdir())
    assert notices(make(other, "again"))["missing_uploads"] == ["sales"]


def test_only_what_is_current_is_archived(shop):
    shop.upload("unused.csv", "n\n1\n")
    shop.build("big", "copy")
    shop.configure(variables={"floor": 25})
    shop.build("big")
    shop.remove("compute_copy", "copy")
    members = unzipped(archive(shop))
    (file,) = members.keys() - {*layout.DOCUMENTS}
    assert file == f"versions/{shop.project.versions.last().files[0]}"
    assert members["flow.yaml"] == shop.client.get(shop.url("flow-file/")).content
    assert shop.get("archive-size/") == {"files": 1, "size": len(members[file])}
    assert [*unzipped(archive(shop, data=False))] == ["archive.json", "flow.yaml", "flow.json"]

    (shop.project.store.root / file).unlink()
    assert "A stored file of big is missing" in shop.get("archive/", 422)["message"]


def test_an_archive_is_of_the_moment_at_which_it_was_asked_for(shop):
    shop.build("totals")
    before, rows, read = states(shop), shop.rows("totals"), chunks(shop)
    shop.configure(variables={"floor": 25})
    shop.build("totals")
    send(shop, b"".join(read()), key="earlier")
    other = within(shop, "earlier")
    assert (states(other), other.rows("totals")) == (before, rows)


def test_data_that_arrives_with_a_change_is_archived_with_that_change(shop, monkeypatch):
    def meanwhile():
        shop.configure(variables={"floor": 25})
        shop.build("totals")

    def late(*arguments):
        monkeypatch.setattr(leaving, "_partitions", original)
        with in_background(meanwhile):
            pass
        return original(*arguments)

    original = leaving._partitions
    monkeypatch.setattr(leaving, "_partitions", late)
    imported(shop, "later")
    assert states(within(shop, "later")) == states(shop)


@pytest.mark.parametrize("links", [True, False])
def test_a_duplicate_links_its_files_where_it_can(shop, monkeypatch, links):
    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    if not links:
        monkeypatch.setattr(Path, "hardlink_to", refuse)
    shop.build("big")
    duplicated(shop, "trial")
    (file,) = Project.objects.get(key="trial").store.root.rglob("*.parquet")
    assert file.stat().st_nlink == (2 if links else 1)
    assert within(shop, "trial").rows("big") == shop.rows("big")


def test_a_key_that_is_taken_is_refused(shop):
    data = archive(shop)
    assert send(shop, data, 400)["field"] == "key"
    assert send(shop, data, 400, key="a b")["field"] == "key"
    assert shop.post("duplicate/", {"key": "shop"}, 400)["field"] == "key"
    shop.delete("")
    made = send(shop, data, name="Back")
    assert (made["key"], made["name"]) == ("shop", "Back")


def test_memory_stays_flat(studio):
    studio.apply(flow())
    upload = studio.project.store.save_upload([os.urandom(1 << 20), *[bytes(1 << 20)] * 47])
    source = {"type": "upload", "files": [{"id": upload, "name": "large.csv"}]}
    schema = [{"name": "n", "type": "integer"}]
    studio.apply(flow(large={"source": source, "schema": schema}))
    tracemalloc.start()
    try:
        with (studio.folder / "large.zip").open("w+b") as file:
            with packable(studio.project, data=True) as snapshot:
                file.writelines(packed(snapshot, studio.project.store))
            import_project(file, "large.zip", ImportOptions(key="large"), None)
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()
    assert Project.objects.get(key="large").store.upload_path(upload).stat().st_size == 48 << 20


def test_format_1_stays_readable(studio):
    """Spelled out, so that it cannot change along with the code."""
    duckdb.sql("SELECT 7::BIGINT AS n").write_parquet(str(table := studio.folder / "n.parquet"))
    when, file = "2026-01-02T03:04:05Z", f"a1/{'0' * 32}.parquet"
    node = {
        "kind": "dataset",
        "id": "a1",
        "name": "n",
        "schema": [{"name": "n", "type": "integer"}],
    }
    version = {"files": [file], "schema": [["n", "integer", ""]], "rows": 1, "digests": {"n": "x"}}
    version |= {"content": "c", "entries": None, "size": None, "warnings": [], "created_at": when}
    record = {"recipe": "", "timezone": "", "variables": {}, "settings": {}}
    record |= {"sources": {}, "inputs": {}}
    row = {"item": "a1", "layout": "", "partition": "", "record": record, "version": version}
    manifest = {"archive": "flowstudio", "format": 1, "release": "0.1", "created_at": when}
    documents = {
        "archive.json": manifest | {"key": "shop", "data": True},
        "flow.json": {"settings": {"name": "Old"}, "nodes": [node]},
        "memos.json": {"returned": {}, "spec": {}},
        "partitions.jsonl": row,
    }
    members = {name: json.dumps(each) for name, each in documents.items()}
    send(studio, zipped(members | {"versions/": "", f"versions/{file}": table.read_bytes()}))
    assert (studio.rows("n"), studio.state("n")["version"]["created_at"]) == ([["7"]], when)


@pytest.mark.parametrize(
    ("model", "carried", "left_out"),
    [
        (
            Version,
            {*layout.VERSION_FIELDS, "item", "partition"},
            "imported_from parts job author unused_since removed_before",
        ),
        (Partition, {*layout.ArchivedPartition.model_fields}, "failure"),
        (Project, {"key", "settings"}, "flow_folders retention uid revision sequence created_at"),
    ],
)
def test_every_field_is_carried_or_left_out_on_purpose(model, carried, left_out):
    """A new field belongs in archives/layout.py and the docs, or in `left_out`."""
    fields = {each.name for each in model._meta.concrete_fields} - {"id", "project"}
    assert fields == carried | {*left_out.split()}


def test_every_part_of_a_build_record_is_carried():
    assert layout.ArchivedRecord.model_fields.keys() == BuildRecord.__annotations__.keys()


def test_every_table_of_a_project_is_carried_or_left_out_on_purpose():
    tables = {each.related_model.__name__ for each in Project._meta.related_objects}
    assert tables == {"StoredNode", "Version", "Partition", "Memo"} | {
        "Change",
        "DataCheckRun",
        "Job",
        "Member",
        "Propagation",
        "ScenarioRun",
        "ScheduleCursor",
        "SourceWatch",
    }
