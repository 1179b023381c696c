"""Importing this sets Django up, in this process, on a home that is removed at exit."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import django

_folder = TemporaryDirectory()
FOLDER = Path(_folder.name)
remove_home = _folder.cleanup

os.environ.update(
    DJANGO_SETTINGS_MODULE="flowstudio.site.settings",
    FLOWSTUDIO_HOME=str(FOLDER / "home"),
    DATABASE_URL="",
    REDIS_URL="",
)
django.setup()
