from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from flowstudio.backups.writing import back_up
from flowstudio.core.limits import size_text
from flowstudio.framework.commands import Verb, interrupting_on_sigterm
from flowstudio.scenarios.steps.wording import counted


class Command(Verb):
    help = "Write all projects, accounts and settings to one file. Jobs may go on meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--no-secret-key", action="store_true", help="leave the secret key out")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        with interrupting_on_sigterm():
            written = back_up(path, with_key=not options["no_secret_key"])
        for file in written.lost[:10]:
            self.warn(f"The store has lost {file}, so the backup lacks it too.")
        if len(written.lost) > 10:
            self.warn(f"It has lost {len(written.lost) - 10:,} more.")
        projects = counted(written.projects, "project", "projects")
        self.say(f"Wrote {projects} to {path} ({size_text(path.stat().st_size)}).")
        if written.has_key:
            self.say("It holds the secret key, which opens the studio and its stored passwords.")
        else:
            self.say("It lacks the secret key. Keep that too, for the stored passwords.")
