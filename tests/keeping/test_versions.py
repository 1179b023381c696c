"""Which versions a cleanup removes."""

import json

import pyarrow as pa
from django.core.management import call_command

from flowstudio.projects import copies
from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from flowstudio.sdk import open_project
from tests.folders.conftest import apply, edit
from tests.keeping.helpers import NOTHING, age, clean, lost_files, rebuild, retain, versions
from tests.partitions.flows import D1, D2, by, files, flow, redispatch
from tests.studio import ORDERS


def test_only_owners_set_retention_and_it_is_no_part_of_the_flow(shop):
    shop.build()
    before, bob = dump("shop", load(shop.project).flow), shop.colleague()
    retain(bob, 403, version_days=0)
    for bad in (-1, 1.5, True, "3", 10**6):
        assert retain(shop, 400, log_days=bad)["field"] == "log_days"
    retain(shop, version_days=None)
    assert retain(shop, job_days=5) == bob.get("retention/")
    assert shop.project.retention == {"version_days": None, "job_days": 5}
    assert (dump("shop", load(shop.project).flow), shop.outdated()) == (before, {})


def test_versions_expire_from_when_they_were_replaced_and_keep_their_numbers(shop, capsys):
    for amount in range(6):
        rebuild(shop, amount)
    own = shop.project.versions.filter(imported_from="")
    age(own, "created_at", 400)
    assert clean().versions == 5  # The typed copies of what the file held before.
    age(own, "unused_since", 13)
    assert clean().versions == 0
    age(own, "unused_since", 2)

    size = sum((shop.project.store.versions / e.files[0]).stat().st_size for e in own[:2])
    call_command("cleanup", "--dry-run", "--json")
    due = json.loads(capsys.readouterr().out)
    assert (due["versions"], due["files"], due["size"], own.count()) == (2, 2, size, 6)
    call_command("cleanup", "--now")
    assert capsys.readouterr().out.startswith("Removed 2 versions, 2 files, and freed ")
    left = versions(shop, "copy")
    assert {n: bool(e["change"]) for n, e in left.items()} == {3: False, 4: True, 5: True, 6: True}
    assert (shop.stray_files(), lost_files(shop.project), shop.outdated().get("copy")) == (
        set(),
        [],
        None,
    )

    shop.post(f"items/copy/versions/{left[3]['id']}/restore/", status=204)
    rebuild(shop, 6)
    retain(shop, version_count=0)
    clean()
    assert [*versions(shop, "copy")] == [3, 6, 7]
    shop.post("items/copy/clear/", status=204)
    retain(shop, version_count=3, version_days=0)
    clean()
    assert not own.exists()


def test_what_an_undo_brings_back_stays(studio):
    studio.write("sales.csv", f"day,city\n{D1},Oslo\n{D2},Rome\n")
    studio.apply(flow(sales=files("sales.csv"), out=redispatch("sales") | by("day")))
    retain(studio, **NOTHING)
    studio.build("out", partitions="*")
    studio.update("out", **by("city"))
    studio.build("out", partitions="*")
    studio.remove("compute_out", "out")
    clean()
    studio.post("undo/")
    assert studio.rows("out", partitions="Rome") == [[D2, "Rome"]]
    studio.post("undo/")
    assert studio.rows("out", partitions=D1) == [[D1, "Oslo"]]


def test_parts_stay_while_a_split_lists_them_and_are_made_again_after_an_undo(studio):
    studio.write("sales.csv", f"day,city\n{D1},Oslo\n{D2},Rome\n")
    studio.apply(flow(sales=files("sales.csv") | by("day")))
    studio.rows("sales")
    studio.write("sales.csv", f"day,city\n{D1},Oslo\n{D2},Bern\n")
    expected = studio.rows("sales")
    assert clean().versions == 2  # The first index, and Rome.
    studio.update("sales", **by("city"))
    studio.rows("sales")
    remembered = dict(copies._splits)
    assert clean().versions == 3
    studio.post("undo/")
    assert copies._splits == remembered
    assert studio.rows("sales") == expected == [[D1, "Oslo"], [D2, "Bern"]]


def test_the_copy_in_use_stays_though_it_is_not_the_newest_or_its_file_is_away(shop):
    first = shop.get("items/orders/rows/")["version"]
    shop.configure(timezone="Asia/Tokyo")
    shop.rows("orders")
    shop.post("undo/")
    assert clean().versions == 1
    assert shop.get("items/orders/rows/")["version"] == first
    (shop.folder / "orders.csv").unlink()
    assert clean().versions == 0


def test_what_no_job_built_stays_by_default_and_shared_files_outlive_a_version(studio):
    studio.write("orders.csv", ORDERS)
    apply(studio, datasets={"notes": {}})
    edit(studio, {"a": "one", "b": "two"})
    edit(studio, {"b": "three"})
    for n in (1, 2):
        open_project("shop").dataset("notes").write(pa.table({"n": [n]}), update_schema=True)
    retain(studio, version_days=0, version_count=0)
    assert clean().versions == 0
    retain(studio, keep_handmade=False)
    assert clean().versions == 2
    inbox = open_project("shop").folder("inbox")
    assert [inbox.read_bytes(name) for name in inbox.list()] == [b"one", b"three"]
    assert not studio.stray_files()


def test_models_stay_by_default_and_are_activated_by_the_same_numbers(studio):
    studio.apply(json.dumps({"format": 1, "key": "shop", "models": {"model": {}}}))
    project, place = studio.project, {"item": studio.id("model"), "schema": [], "digests": {}}
    for _ in range(4):
        last = project.versions.create(**place, files=[], entries=[], size=0, rows=0, job=1)
    project.partitions.create(item=last.item, version=last)
    retain(studio, version_days=0, version_count=1)
    assert clean().versions == 0
    retain(studio, keep_models=False)
    assert clean().versions == 2
    assert [e["number"] for e in studio.get("items/model/model-versions/")["versions"]] == [4, 3]
    assert studio.get(f"items/model/model-versions/{last.pk}/")["number"] == 4
    call_command("models", "shop", "model", "--activate", "4")
