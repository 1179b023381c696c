"""Runs a verb in a fork of a process that has done the slow imports, which are most of its time.

Nothing that reads Django's settings is imported beforehand, so each fork reads its own.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(
    [
        "celery.app.base",
        "django.contrib.auth.hashers",
        "django.core.management",
        "django.db.migrations.executor",
        "django.db.models",
        "duckdb",
        "filelock",
        "flowstudio.recipes",
        "pytest",  # A fork imports the main module, and so pytest.
        "yaml",
    ]
)


def _verb(arguments, folder, environment, log):
    with Path(log).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["flowstudio", *arguments]

    from flowstudio.site.launcher import main

    main()


def run_forked(arguments, folder, environment, status=0):
    """The verb must end with this status. Gives all that it printed."""
    with tempfile.NamedTemporaryFile("r") as log:
        process = _context.Process(target=_verb, args=(arguments, folder, environment, log.name))
        process.start()
        process.join(120)
        process.kill()
        output = log.read()
        assert process.exitcode == status, output
        return output
