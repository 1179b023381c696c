"""The `flowstudio` command, which is also `manage.py`."""

import atexit
import gc
import os
import sys

VERBS = {
    "serve": "Start the studio and print the address to open",
    "worker": "Add workers that run activities",
    "health": "Check the home, the database, Redis and this host's worker",
    "apply": "Create a project from a flow file, or make its Flow match the file",
    "dump": "Print a project's flow file",
    "jsonschema": "Print the flow file's JSON Schema",
    "build": "Build items, and wait for the job",
    "propagate": "Carry a change of schema downstream",
    "run": "Run a scenario, and wait for it",
    "scenarios": "List a project's scenarios, or the runs of one",
    "export": "Write a dataset as CSV, JSON, Parquet or xlsx",
    "schema": "Print a dataset's declared schema",
    "checkflow": "Check that schemas, recipes and data agree",
    "checkdata": "Run data checks on datasets' current data",
    "lineage": "Print where a column comes from, and all that uses it",
    "partitions": "List an item's partitions",
    "models": "List a model's versions, or choose the active one",
    "connections": "List, add, edit, test or remove connections to databases",
    "channels": "List, add, edit, test or remove the channels that scenarios report through",
    "allowedfolders": "List, add or remove the folders that sources may read",
    "archive": "Write a whole project to an archive",
    "unarchive": "Make a new project from an archive",
    "duplicate": "Make an independent copy of a project",
    "accounts": "List, add, edit or remove accounts",
    "members": "List a project's members, give an account a role in it, or remove one",
    "cleanup": "Remove the versions, jobs, logs and files that projects no longer keep",
    "backup": "Write all projects, accounts and settings to one file",
    "restore": "Fill an empty home from a backup",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "flowstudio.site.settings"
    arguments = sys.argv[1:]
    if arguments in ([], ["help"], ["-h"], ["--help"]):
        verbs = "\n".join(f"  {verb:<17}{summary}" for verb, summary in VERBS.items())
        print(f"Usage: flowstudio VERB [options]\n\n{verbs}\n\nAdd --help to a verb for more.")
        return
    if arguments == ["--version"]:
        from flowstudio import __version__

        print(__version__)
        return

    # Importing makes many objects and no garbage, and the end of a process frees them all anyway.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    import django
    from django.core.management import execute_from_command_line, get_commands
    from django.db import connections

    from flowstudio.core.errors import Refused, suggestion

    django.setup()
    atexit.register(connections.close_all)  # SQLite then folds its log into the database's file.
    if arguments[0] not in (*get_commands(), "help"):
        hint = suggestion(arguments[0], VERBS)
        print(f'Error: "{arguments[0]}" is not a verb.{hint}', file=sys.stderr)
        sys.exit(2)
    from flowstudio.framework.home import checked_executor, migrate_if_needed

    try:  # Django's own verbs that write to the database.
        if arguments[0] in ("createsuperuser", "changepassword"):
            migrate_if_needed()
        elif arguments[0] in ("migrate", "flush", "loaddata", "clearsessions"):
            checked_executor()
    except Refused as error:
        print(f"Error: {error.message}", file=sys.stderr)
        sys.exit(2)
    execute_from_command_line(sys.argv)
