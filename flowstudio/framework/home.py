"""Making the home's database ready on first use, and after an upgrade."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from flowstudio.core.errors import Refused
from flowstudio.framework.releases import check_home, claim_home, too_new

RESTORING = "restoring"
"""A file that is in the home from the start of a restore to its end."""
_ADVISORY_LOCK = 0x666C6F77


@contextmanager
def migrating_alone() -> Iterator[None]:
    """Among all that share the home or the database."""
    from filelock import FileLock

    # Even the first connection takes the lock: switching SQLite to WAL does not wait its turn.
    with FileLock(settings.HOME / "migrate.lock"):
        try:
            connection.ensure_connection()
        except OperationalError as error:
            raise Refused(f"Cannot open the database: {error}") from None
        _advise("pg_advisory_lock")
        try:
            yield
        finally:
            _advise("pg_advisory_unlock")


def _advise(function: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}({_ADVISORY_LOCK})")


def checked_executor() -> MigrationExecutor:
    """Refuses a home or a database that this release could damage."""
    check_home(settings.HOME)
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise Refused(f"Cannot open the database: {error}") from None
    loader = executor.loader
    if unknown := sorted(loader.applied_migrations.keys() - known_migrations(loader)):
        raise too_new("The database", f"it has the migration {'.'.join(unknown[0])}")
    return executor


def known_migrations(loader: MigrationLoader) -> set[tuple[str, str]]:
    on_disk = loader.disk_migrations
    return {*on_disk, *(key for each in on_disk.values() for key in each.replaces)}


def migrate() -> None:
    """For whoever is `migrating_alone`."""
    executor = checked_executor()
    claim_home(settings.HOME)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        from django.core.management import call_command

        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def migrate_if_needed() -> None:
    with migrating_alone():
        if (settings.HOME / RESTORING).exists():
            raise Refused(
                f"A restore into {settings.HOME} did not finish. Run `flowstudio restore` again."
            )
        migrate()
