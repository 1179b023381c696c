import sys
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from flowstudio.core.limits import size_text
from flowstudio.framework.commands import Verb
from flowstudio.retention.cleaning import clean_up, cleanup_lock
from flowstudio.retention.tally import Tally
from flowstudio.scenarios.steps.wording import counted

_NOUNS = {
    "versions": "version",
    "jobs": "job",
    "logs": "log",
    "scenario_runs": "scenario run",
    "data_check_runs": "data check run",
    "propagations": "propagation",
    "sessions": "expired session",
    "files": "file",
}


class Command(Verb):
    help = "Remove the versions, jobs, logs and files that projects no longer keep."
    holds = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="only say what is due")
        parser.add_argument(
            "--now", action="store_true", help="wait only for work that is under way"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        with cleanup_lock():
            tally = clean_up(dry_run=options["dry_run"], at_once=options["now"])
        if options["json"]:
            since = tally.work_since and tally.work_since.isoformat()
            self.print_json(asdict(tally) | {"work_since": since})
        else:
            self._tell(tally, options["dry_run"])
        for warning in tally.warnings:
            self.warn(warning)
        for error in tally.errors:
            self.say(f"Error: {error}")
        if tally.errors:
            sys.exit(1)

    def _tell(self, tally: Tally, dry_run: bool) -> None:
        counts = ((getattr(tally, name), noun) for name, noun in _NOUNS.items())
        listed = ", ".join(counted(count, noun, f"{noun}s") for count, noun in counts if count)
        remove, free = ("Would remove", "free") if dry_run else ("Removed", "freed")
        freed = f", and {free} {size_text(tally.size)}" if tally.files else ""
        self.stdout.write(f"{remove} {listed or 'nothing'}{freed}.")
        if tally.waiting:
            things = counted(tally.waiting, "version or file", "versions and files")
            self.stdout.write(f"Left {things} for a later cleanup.")
        if tally.work_since and (tally.waiting or dry_run):
            self.stdout.write(
                f"Work has been under way since {tally.work_since:%Y-%m-%d %H:%M} UTC. "
                "What it may read or has written stays until it ends."
            )
