from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from flowstudio.backups.reading import opened
from flowstudio.backups.restoring import restore_backup
from flowstudio.framework.commands import Verb, interrupting_on_sigterm
from flowstudio.scenarios.steps.wording import counted
from flowstudio.site.celery import use_broker


class Command(Verb):
    help = "Fill an empty home and database from a backup."
    holds = migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="only check that it is whole")
        parser.add_argument(
            "--disarm",
            action="store_true",
            help="turn off triggers, reporters and table writes, for a copy beside the original",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        with interrupting_on_sigterm(), opened(options["file"]) as backup:
            made = f"{backup.manifest.created_at:%Y-%m-%d %H:%M} UTC"
            if options["dry_run"]:
                backup.verify()
                self.say(f"{options['file']} is a whole backup of {made}.")
                return
            use_broker(None)  # Its events must not reach the pages of the original.
            restored = restore_backup(backup, disarm=options["disarm"])
        projects = counted(restored.projects, "project", "projects")
        self.say(f"Restored {projects} as of {made} into {settings.HOME}.")
        if restored.aborted:
            work = counted(restored.aborted, "job or run", "jobs and runs")
            self.say(f"Aborted {work} that had not ended then. Retry those that you need.")
        if not restored.has_key:
            self.warn(
                "The secret key is not the backup's. Put that into FLOWSTUDIO_SECRET_KEY, or enter "
                "the passwords of connections and channels again."
            )
        if not options["disarm"]:
            self.say(
                "Once it is served, its triggers fire, its reporters send and its recipes write "
                "their tables. For a copy beside the original, restore with --disarm."
            )
