"""Making the home's database ready on first use, and after an upgrade."""

from django.conf import settings
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from flowstudio.core.errors import Refused


def migrate_if_needed() -> None:
    from filelock import FileLock

    # Even the first connection takes the lock: switching SQLite to WAL does not wait its turn.
    with FileLock(settings.HOME / "migrate.lock"):
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise Refused(f"Cannot open the database: {error}") from None
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            from django.core.management import call_command

            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
