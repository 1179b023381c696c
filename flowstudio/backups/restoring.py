"""Filling an empty home and database from a backup."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock, Timeout

from flowstudio.backups import layout, settling, tables
from flowstudio.backups.reading import Backup
from flowstudio.backups.writing import flush_folder
from flowstudio.core.errors import DataError, Refused
from flowstudio.core.limits import size_text
from flowstudio.framework.home import RESTORING, checked_executor, migrate, migrating_alone
from flowstudio.framework.tables import execute, fetch
from flowstudio.jobs.models import Runner
from flowstudio.jobs.runners import any_runner_alive
from flowstudio.projects.models import Project
from flowstudio.retention.orphans import entries
from flowstudio.storage.holds import held

_FILLED_BY_MIGRATING = {"django_migrations", "django_content_type", "auth_permission"}


class Restored(NamedTuple):
    projects: int
    aborted: int
    """How many jobs and runs were under way when the backup was made."""
    has_key: bool
    """Whether the secret key is the one that its secrets were encrypted with."""


def restore_backup(backup: Backup, *, disarm: bool = False) -> Restored:
    marker = settings.HOME / RESTORING
    with migrating_alone():
        _check_vacant(after_a_crash=marker.exists())
        backup.verify()
        _check_room(backup)
        marker.touch()
        flush_folder(settings.HOME)
        try:
            _unpack(backup)
            _load(backup)
        except BaseException as error:
            if _table_with_data() is None:  # Ctrl-C can come just after the commit.
                _remove_stores()
                marker.unlink()
            if isinstance(error, OSError):
                raise DataError(f"Nothing was restored: {error.strerror}.") from None
            raise
        has_key = _adopt_key(backup)
        migrate()
        aborted = settling.end_unfinished_work()
        if disarm:
            settling.disarm_projects()
        (settings.HOME / "example-created").touch()
        marker.unlink()
    return Restored(Project.objects.count(), aborted, has_key)


def _check_vacant(after_a_crash: bool) -> None:
    home = settings.HOME
    is_migrated = not (run := checked_executor()).migration_plan(run.loader.graph.leaf_nodes())
    running = any(map(_is_locked, home.glob("server-*.lock"))) or held(home).since is not None
    if running or (is_migrated and any_runner_alive()):
        raise Refused(f"Flow Studio is running on {home}. Restore into a new, empty home.")
    if table := _table_with_data():
        raise Refused(
            f"The database has data already (in {table}), and a restore replaces nothing. Set "
            "FLOWSTUDIO_HOME to a new folder, and DATABASE_URL, if you use it, to a new database."
        )
    if not after_a_crash and any(each.is_file() for each in (home / "projects").rglob("*")):
        raise Refused(
            f"{home} has the files of projects already, and a restore replaces nothing. "
            "Set FLOWSTUDIO_HOME to a new folder."
        )


def _table_with_data() -> str | None:
    present = {*connection.introspection.table_names()}
    for table in sorted(present - _FILLED_BY_MIGRATING - {Runner._meta.db_table}):
        if fetch(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1"):
            return table
    return None


def _is_locked(path: Path) -> bool:
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True


def _check_room(backup: Backup) -> None:
    needed = sum(each.size for each in backup.files.values() if not each.same_as)
    if needed > (free := shutil.disk_usage(settings.HOME).free):
        raise Refused(
            f"The backup needs {size_text(needed)}, and {settings.HOME} has {size_text(free)} free."
        )


def _remove_stores() -> None:
    for store in entries(settings.HOME / "projects"):
        shutil.rmtree(store, ignore_errors=True)


def _unpack(backup: Backup) -> None:
    home = settings.HOME
    folders: set[Path] = set()
    _remove_stores()  # Those of a restore that was killed.
    for name, file in backup.files.items():
        if layout.STORED_FILE.fullmatch(name):
            (path := home / name).parent.mkdir(parents=True, exist_ok=True)
            folders.update(each for each in path.parents if each.is_relative_to(home))
            if file.same_as:
                try:
                    path.hardlink_to(home / file.same_as)
                    continue
                except OSError:  # Not every file system has hard links.
                    pass
            _write(path, backup.chunks(file.same_as or name), 0o666)
    for folder in folders:
        flush_folder(folder)


def _write(path: Path, chunks: Iterable[bytes], mode: int) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def _load(backup: Backup) -> None:
    """Into the tables as they were then. The migrations since bring the rows up to date."""
    _drop_empty_tables()
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    wanted = [
        (each, back) for each, back in plan if (each.app_label, each.name) in backup.migrations
    ]
    executor.migrate(backup.migrations, plan=wanted)
    models = tables.models_of(backup.state.apps)
    try:
        with transaction.atomic():
            for table in backup.manifest.tables:
                tables.insert(models[table.name], table, backup.lines(table.member))
            connection.check_constraints()
    except (DatabaseError, ValidationError, ValueError, TypeError, OverflowError) as error:
        raise DataError(f"Nothing was restored: the database refused a row. {error}") from None


def _drop_empty_tables() -> None:
    """Any verb may have migrated the empty database beyond the backup's release."""
    present = {*connection.introspection.table_names()}
    ours = {*tables.models_of(apps), MigrationRecorder.Migration._meta.db_table}
    with connection.schema_editor() as editor:
        for table in present & ours:
            execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _adopt_key(backup: Backup) -> bool:
    if layout.SECRET_KEY in backup.files and not os.environ.get("FLOWSTUDIO_SECRET_KEY"):
        (draft := settings.HOME / "secret_key.restored").unlink(missing_ok=True)
        _write(draft, backup.chunks(layout.SECRET_KEY), 0o600)
        settings.SECRET_KEY = draft.replace(settings.HOME / "secret_key").read_text()
    return layout.key_check(settings.SECRET_KEY) == backup.manifest.key_check
