"""Where the studio keeps its own data, which neither a connection nor a source may read."""

from pathlib import Path

from django.conf import settings
from django.db import connection


def own_paths() -> tuple[Path, ...]:
    if connection.vendor != "sqlite":
        return (settings.HOME,)
    file = Path(connection.settings_dict["NAME"]).resolve()
    return (settings.HOME, file, Path(f"{file}-wal"))


def own_database() -> str | None:
    if connection.vendor != "postgresql":
        return None
    from flowstudio.storage.databases.drivers import IDENTITY

    with connection.cursor() as cursor:
        cursor.execute(IDENTITY)
        return str(cursor.fetchone()[0])
