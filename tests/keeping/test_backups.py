"""Backing up, and restoring into other homes and databases."""

import hashlib
import json
import os
import stat
from zipfile import ZipFile

import psycopg
import pytest
from django.conf import settings
from django.core.management import CommandError, call_command
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from flowstudio.administration.models import Connection
from flowstudio.administration.sealing import seal
from flowstudio.backups import writing
from flowstudio.backups.reading import opened
from flowstudio.backups.tables import models_of
from flowstudio.backups.writing import back_up
from flowstudio.core.errors import DataError, Refused
from flowstudio.projects.editing import delete_project
from flowstudio.projects.models import Project
from tests.archives.helpers import archive, duplicated, fill, unzipped, zipped
from tests.forking import run_forked
from tests.keeping.helpers import NOTHING, clean, rebuild, retain
from tests.services import Studio, eventually, pausing, postgres_server
from tests.studio import in_background


def rows_in(path):
    """By table, with JSON fields as values, since PostgreSQL orders their keys."""

    def value(cell):
        return json.loads(cell) if isinstance(cell, str) and cell[:1] in ("[", "{") else cell

    with opened(path) as backup:
        return {
            table.name: [
                dict(zip(table.columns, map(value, json.loads(line)), strict=True))
                for line in backup.lines(table.member)
            ]
            for table in backup.manifest.tables
        }


def resealed(members, edit_manifest=lambda manifest: None):
    """A backup with these members, whose checksums are right."""
    manifest = json.loads(members["backup.json"])
    edit_manifest(manifest)
    listed = [
        {"name": name, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        for name, data in members.items()
        if name not in ("backup.json", "contents.jsonl")
    ]
    contents = "".join(f"{json.dumps(each)}\n" for each in listed).encode()
    manifest["contents"] = hashlib.sha256(contents).hexdigest()
    return zipped(members | {"backup.json": json.dumps(manifest), "contents.jsonl": contents})


def as_before(members, migration):
    """The backup as the release before that migration would have written it."""
    loader, members = MigrationLoader(None), dict(members)
    applied = sorted(loader.graph.nodes.keys() - {*loader.graph.backwards_plan(migration)})
    models = models_of(loader.project_state(applied).apps)
    manifest = json.loads(members["backup.json"]) | {"migrations": applied}
    for table in [*manifest["tables"]]:
        lines = members.pop(member := f"database/{table['name']}.jsonl").splitlines()
        if table["name"] not in models:
            manifest["tables"].remove(table)
            continue
        rows = [dict(zip(table["columns"], json.loads(line), strict=True)) for line in lines]
        table["columns"] = [each.column for each in models[table["name"]]._meta.concrete_fields]
        lines = (json.dumps([row[name] for name in table["columns"]]) + "\n" for row in rows)
        members[member] = "".join(lines).encode()
    return resealed(members | {"backup.json": json.dumps(manifest)})


class Home(Studio):
    def verb(self, *arguments, status=0):
        self.folder.mkdir(exist_ok=True)
        return run_forked([*map(str, arguments)], self.folder, self.environment, status)


def test_a_backup_goes_to_postgresql_and_back_with_a_job_running(studio, tmp_path):
    fill(studio)
    duplicated(studio, "twin")
    Connection.objects.create(name="dw", url="postgresql://a@dw/x", sealed_password=seal("pw"))
    removed = studio.build("priced")["id"]
    studio.project.jobs.filter(pk=removed).delete()
    call_command("backup", first := tmp_path / "first.zip")
    assert stat.S_IMODE(first.stat().st_mode) == 0o600

    with postgres_server() as url, Home(tmp_path / "postgres", DATABASE_URL=url) as middle:
        assert "its triggers fire" in middle.verb("restore", first)
        key = middle.apply({"quick": "from numbers", "slow": f"from quick where {pausing(3000)}"})
        middle.start("build", key, "slow", until="")
        with psycopg.connect(url, autocommit=True) as database:
            running = "select 1 from jobs_activity where state = 'running' and position = 1"
            eventually(lambda: database.execute(running).fetchone())
        middle.verb("backup", second := tmp_path / "second.zip")

    before, after = rows_in(first), rows_in(second)
    for table, rows in before.items():
        assert after[table][: len(rows)] == rows, table
    assert (after["jobs_job"][-1]["id"], after["jobs_job"][-1]["state"]) == (removed + 1, "running")

    last = Home(tmp_path / "sqlite")
    assert "Aborted 1 job or run" in (said := last.verb("restore", second))
    assert "secret key" not in said
    home = tmp_path / "sqlite" / "home"
    assert (home / "secret_key").read_text() == settings.SECRET_KEY
    assert stat.S_IMODE((home / "secret_key").stat().st_mode) == 0o600
    for project in Project.objects.all():
        for path in (each for each in project.store.root.rglob("*") if each.is_file()):
            copy = home / path.relative_to(settings.HOME)
            assert (copy.read_bytes(), copy.stat().st_nlink) == (
                path.read_bytes(),
                path.stat().st_nlink,
            )
    assert (
        json.loads(
            last.verb("build", "shop", "cities", "--partitions", "*", "--dry-run", "--json")
        )["activities"]
        == []
    )
    assert last.verb("export", key, "quick").split() == ["n", "1", "2", "3"]


def test_an_older_backup_is_migrated_and_a_copy_can_be_disarmed(shop, tmp_path):
    schedule = {"type": "schedule", "cron": "0 3 * * *"}
    scenario = {"kind": "scenario", "id": "s1", "name": "nightly", "active": True}
    steps = [{"type": "build", "targets": [shop.id("copy")]}]
    shop.change({"op": "add", "node": scenario | {"steps": steps, "triggers": [schedule]}})
    shop.build("copy")
    shop.post("scenarios/nightly/runs/", status=201)
    back_up(path := tmp_path / "backup.zip", with_key=False)
    members, rows = unzipped(path.read_bytes()), rows_in(path)
    assert "secret_key" not in members and rows["scenarios_schedulecursor"]

    (older := tmp_path / "older.zip").write_bytes(
        as_before(members, ("projects", "0009_retention"))
    )
    copy = Home(tmp_path / "copy")
    run = "database/scenarios_scenariorun.jsonl"
    (unfit := tmp_path / "unfit.zip").write_bytes(resealed(members | {run: b"[1]\n"}))
    assert "Nothing was restored" in copy.verb("restore", unfit, status=1)
    assert not any((tmp_path / "copy/home/projects").iterdir())
    assert "secret key is not the backup's" in copy.verb("restore", older, "--disarm")
    copy.verb("backup", again := tmp_path / "again.zip")
    restored = rows_in(again)
    assert {each["removed_before"] for each in restored["projects_version"]} == {0}
    [run] = restored["scenarios_scenariorun"]
    assert (run["state"], bool(run["reported_at"])) == ("aborted", True)
    nodes = {each["node"]: each["data"] for each in restored["projects_storednode"]}
    assert (nodes["s1"].get("active", False), restored["scenarios_schedulecursor"]) == (False, [])


def test_builds_cleanups_and_deletions_during_a_backup_leave_it_whole(shop, tmp_path, monkeypatch):
    rebuild(shop, 1)
    retain(shop, **NOTHING)
    duplicated(shop, "twin")
    lines_of, path = writing.tables.lines_of, tmp_path / "backup.zip"

    def meanwhile(function):
        def disturbed(model):
            monkeypatch.setattr(writing.tables, "lines_of", lines_of)
            with in_background(function):
                return lines_of(model)

        monkeypatch.setattr(writing.tables, "lines_of", disturbed)

    meanwhile(lambda: (rebuild(shop, 2), clean()))
    assert back_up(path) == (2, 3, True, [])
    assert len(rows_in(path)["jobs_job"]) == 1
    meanwhile(lambda: delete_project(Project.objects.get(key="twin")))
    assert back_up(path) == (1, 4, True, [])


def test_a_failed_backup_leaves_the_one_before_and_no_other_file_is_replaced(shop, monkeypatch):
    shop.build("copy")
    (folder := shop.folder / "backups").mkdir()
    back_up(path := folder / "backup.zip")
    whole = path.read_bytes()
    with pytest.raises(Refused, match="is no backup, so it is not replaced"):
        back_up(shop.folder / "orders.csv")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(DataError, match="No space left"):
        patch.setattr(os, "fsync", full)
        back_up(path)
    assert [(each, each.read_bytes()) for each in folder.iterdir()] == [(path, whole)]
    (lost := next(shop.project.store.versions.rglob("*.parquet"))).unlink()
    assert back_up(path).lost == [str(lost)]


def test_what_is_no_whole_backup_of_this_release_is_refused(shop, own_home):
    shop.build("copy")
    back_up(path := shop.folder / "backup.zip")
    whole = path.read_bytes()
    members = unzipped(whole)
    stored = next(name for name in members if name.endswith(".parquet"))
    store = stored.partition("/versions")[0]

    def changed(**fields):
        return resealed(members, lambda manifest: manifest.update(fields))

    migrations = json.loads(members["backup.json"])["migrations"]
    cases = [
        (b"", "does not open as a zip"),
        (whole[:-100], "its end is cut off"),
        (whole.replace(b"PAR1", b"PAR2", 1), "cannot be read"),
        (archive(shop), "flowstudio unarchive"),
        (zipped({"backup.json": "[]"}), "is no backup of Flow Studio"),
        (zipped(members | {"backup.json": "{"}), "is not JSON"),
        (zipped(members | {stored: b"other"}), "does not match its checksum"),
        (zipped({k: v for k, v in members.items() if k != stored}), f"lacks {stored}"),
        (changed(format=2), "newer release"),
        (changed(release="999.0"), r"newer release of Flow Studio \(999.0\)"),
        (changed(migrations=[*migrations, ["jobs", "9999_later"]]), "jobs.9999_later"),
        (changed(migrations=migrations[1:]), "has a gap"),
        (changed(tables="none"), 'no valid "tables"'),
        (resealed(members | {"database/jobs_job.jsonl": b""}), "0 rows in place of 1"),
        (resealed(members | {f"{stored}/below": b""}), "both a file and a folder"),
        *(
            (resealed(members | {name: b"x"}), "no part of a backup")
            for name in ("../out", "/out", f"{store}/versions/../../../out", "flowstudio.sqlite3")
        ),
    ]
    for data, words in cases:
        (bad := shop.folder / "bad.zip").write_bytes(data)
        with pytest.raises(CommandError, match=words) as caught:
            call_command("restore", bad, "--dry-run")
        assert caught.value.returncode == 2
    with ZipFile(bad, "w") as repacked:  # As by another tool: in another order, with folders.
        for name, data in [("database/", b""), *sorted(members.items())]:
            repacked.writestr(name, data)
    call_command("restore", bad, "--dry-run")


def test_a_home_in_use_is_not_restored_over(shop, own_home):
    back_up(path := shop.folder / "backup.zip")
    with FileLock(own_home / "server-there.lock"), pytest.raises(CommandError, match="is running"):
        call_command("restore", path)
    with pytest.raises(CommandError, match="has data already"):
        call_command("restore", path)
    shop.rows("orders")
    call_command("flush", interactive=False)
    with pytest.raises(CommandError, match="has the files of projects already"):
        call_command("restore", path)
    (own_home / "restoring").touch()
    with pytest.raises(CommandError, match="did not finish"):
        call_command("cleanup")
