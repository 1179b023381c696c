"""Which files a cleanup deletes, and what makes it wait."""

import io
import os
import signal
import subprocess
import sys
import time
from uuid import uuid4
from zipfile import ZipFile

import pyarrow as pa
import pytest

from flowstudio.jobs import producing
from flowstudio.projects.archives import arriving
from flowstudio.retention import cleaning, tasks
from flowstudio.sdk import open_project
from flowstudio.storage import holds, passing
from flowstudio.storage.store import Store
from tests.archives.helpers import archive, chunks, duplicated, send, within
from tests.folders.conftest import apply, edit
from tests.keeping.helpers import NOTHING, clean, lost_files, rebuild, retain, versions
from tests.partitions.flows import flow
from tests.studio import ORDERS


def put(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("left")
    return path


def test_what_dead_processes_left_goes_after_the_grace_period(shop, own_home, monkeypatch):
    shop.build()
    store, spill = shop.project.store, own_home / "scratch" / uuid4().hex
    dead = Store(own_home / "projects" / uuid4().hex)
    dead.mark_disposable()
    left = [
        put(store.versions / store.new_version_file(shop.id("big"))),
        put(store.versions / "predictions-x" / "0.parquet"),
        put(store.root / "spark" / "writing-x" / "_temporary" / "part-0"),
        put(own_home / "scratch" / "tmpabc" / "file"),
        put(spill / "duckdb_temp_storage-0.tmp"),
        put(dead.upload_path(uuid4().hex)),
    ]
    elsewhere = put(shop.folder / "elsewhere" / "file")
    (store.versions / "linked").symlink_to(elsewhere.parent)
    stranger = put(own_home / "projects" / uuid4().hex / "versions" / "a" / "b")
    kept = [elsewhere, stranger, put(own_home / "scratch" / "locks" / "copy-1"), spill]
    assert clean(dry_run=True).size == 4 * len(left)
    assert [clean(at_once=False).waiting for _ in range(2)] == [len(left)] * 2
    monkeypatch.setattr(cleaning, "GRACE_SECONDS", 0)
    [warning] = clean(at_once=False).warnings
    assert str(stranger.parents[2]) in warning
    assert [path for path in (*left, *kept, dead.root) if path.exists()] == kept
    assert not lost_files(shop.project)


def test_uploads_stay_while_any_change_names_them(studio, monkeypatch):
    studio.apply(flow())
    first, second, cancelled = (studio.upload("a.csv", f"n\n{n}\n") for n in (1, 2, 3))
    for each in (first, second):
        studio.apply(flow(a={"source": {"type": "upload", "files": [each]}}))
    studio.remove("a")
    assert clean().files == 0
    monkeypatch.setattr(cleaning, "UPLOAD_SECONDS", 0)
    assert clean().files == 1
    assert not studio.project.store.upload_path(cancelled["id"]).exists()
    for rows in ([["2"]], [["1"]]):
        studio.step("undo")
        assert studio.rows("a") == rows


def test_a_duplicate_keeps_its_links_and_they_count_as_no_gain(shop):
    rebuild(shop, 1)
    duplicated(shop, "twin")
    rebuild(shop, 2)
    clean()
    retain(shop, **NOTHING)
    tally = clean()
    assert (tally.files, tally.size) == (1, 0)
    assert within(shop, "twin").rows("copy")[-1] == ["4", "Bern", "1"]


def test_an_activity_keeps_what_it_reads_and_what_it_has_not_published(shop, monkeypatch):
    rebuild(shop, 100, "big")
    retain(shop, **NOTHING)
    write, tallies = producing.write_parquet, []

    def disturbed(*arguments):
        with pytest.warns(UserWarning, match="next build"):
            (big := open_project("shop").dataset("big")).write(big.to_arrow().slice(0, 1))
        tallies.append(clean())
        write(*arguments)
        tallies.append(clean())

    monkeypatch.setattr(producing, "write_parquet", disturbed)
    shop.build("totals")
    assert [(each.files, each.waiting) for each in tallies] == [(0, 1), (0, 2)]
    assert shop.rows("totals") == [["Bern", "100"], ["Oslo", "30"], ["Rome", "20"]]
    assert (clean().files, lost_files(shop.project)) == (1, [])


def test_a_slow_download_and_a_notebook_read_to_their_ends(shop):
    rebuild(shop, 1)
    retain(shop, **NOTHING)
    download = chunks(shop)
    rebuild(shop, 2)
    assert clean().versions == 0
    assert sum(".parquet" in name for name in ZipFile(io.BytesIO(b"".join(download()))).namelist())
    assert clean().versions == 2

    batches = open_project("shop").dataset("copy").batches(1, "arrow")
    first = next(batches)
    rebuild(shop, 3)
    assert clean().versions == 0
    assert pa.concat_tables([first, *batches])["amount"].to_pylist() == [5, 20, 30, 2]
    assert clean().versions == 2


def test_a_folder_in_a_notebook_holds_its_own_files_and_no_others(studio):
    studio.write("orders.csv", ORDERS)
    apply(studio)
    retain(studio, **NOTHING)
    edit(studio, {"a": "one"})
    inbox = open_project("shop").folder("inbox")
    for text in ("two", "three"):
        edit(studio, {"a": text})
    assert (clean().files, inbox.read_bytes("a")) == (1, b"one")
    del inbox
    assert clean().files == 1


def test_an_import_keeps_its_store_before_it_has_a_row(shop, monkeypatch):
    shop.build()
    data, save = archive(shop), arriving._save

    def late(*arguments):
        assert clean().waiting == 1
        return save(*arguments)

    monkeypatch.setattr(arriving, "_save", late)
    send(shop, data, key="twin")
    assert within(shop, "twin").rows("totals") == shop.rows("totals")


def test_a_version_that_is_restored_after_its_mark_stays(shop, monkeypatch):
    for amount in (1, 2):
        rebuild(shop, amount)
    retain(shop, **NOTHING)
    clean(at_once=False)
    shop.post(f"items/copy/versions/{versions(shop, 'copy')[1]['id']}/restore/", status=204)
    monkeypatch.setattr(cleaning, "GRACE_SECONDS", 0)
    with holds.Hold(shop.project.store.home):
        rebuild(shop, 3)
        clean()
        assert [*versions(shop, "copy")] == [1, 2, 3]


def test_a_hold_lasts_while_its_process_is_frozen_and_ends_when_it_dies(shop, own_home):
    code = "import sys, pathlib; from flowstudio.storage.holds import Hold\n"
    code += "hold = Hold(pathlib.Path(sys.argv[1])); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, own_home], **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGSTOP)
            store = shop.project.store
            orphan = put(store.versions / store.new_version_file("a1"))
            assert clean().work_since and orphan.exists()
        finally:
            process.kill()
    assert (clean().work_since, orphan.exists()) == (None, False)


def test_a_passing_file_outlasts_its_time_while_its_reader_goes_on(shop, own_home, monkeypatch):
    store, later = shop.project.store, time.time() + 3600
    with holds.Hold(own_home):
        file = put(store.versions / passing.FOLDER / "kept-a.parquet")
        os.utime(file, (time.time() + 1,) * 2)
        monkeypatch.setattr(passing.time, "time", lambda: later)
        passing.sweep(store)
        assert file.exists()
    passing.sweep(store)
    assert not file.exists()


def test_of_several_servers_one_cleans_up_each_hour(shop, own_home, monkeypatch):
    sent, done = [], []
    monkeypatch.setattr(tasks.clean, "delay", lambda: sent.append(tasks.clean))
    monkeypatch.setattr(tasks, "clean_up", lambda: done.append(1) or cleaning.clean_up())
    tasks.dispatch_cleanup()
    assert not sent
    os.utime(own_home / "cleaned", (time.time() - 3601,) * 2)
    for _ in range(3):
        tasks.dispatch_cleanup()
    with cleaning.cleanup_lock():
        sent.pop()()
    assert not done
    for task in sent:
        task()
    assert (len(sent), len(done)) == (2, 1)
