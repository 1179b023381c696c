"""What all verbs of the command line share: a ready home, and exit statuses."""

import io
import json
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from getpass import getpass
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from flowstudio.core.errors import Interrupted, Refused, UserError
from flowstudio.framework.home import migrate_if_needed
from flowstudio.storage.holds import Hold


def printable(text: str, but: str = "") -> str:
    """Without the control characters that data may have brought, which a terminal would obey."""
    return "".join(c if c.isprintable() or c in but else "\ufffd" for c in text)


def read_secret(what: str) -> str:
    """From a prompt or standard input, since other users of a computer can see arguments."""
    if sys.stdin.isatty():
        return getpass(f"{what}: ")
    if not (line := sys.stdin.readline()):
        raise Refused(f"{what}: expected a line on standard input.")
    return line.rstrip("\r\n")


@contextmanager
def interrupting_on_sigterm() -> Iterator[None]:
    """So that `kill` leaves no half-written file, as Ctrl-C does not."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


class Verb(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--force-color", "--no-color", "--pythonpath", "--settings", "--verbosity", "--version")
    }

    holds = True
    """Whether a cleanup leaves all that it may read or write, for as long as it runs."""
    migrates = True

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.migrates:
                migrate_if_needed()
            with Hold(settings.HOME) if self.holds else nullcontext():
                return super().execute(*args, **options)
        except UserError as error:
            status = 2 if isinstance(error, Refused) else 1
            raise CommandError(error.message, returncode=status) from None

    def run_from_argv(self, argv: list[str]) -> None:
        parser = self.create_parser(argv[0], argv[1])
        parser.called_from_command_line = True
        options = vars(parser.parse_intermixed_args(argv[2:]))
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8")  # YAML and JSON are, whatever the locale.
        try:
            self.execute(**options)
            sys.stdout.flush()
        except CommandError as error:
            self.say(f"Error: {error}")
            sys.exit(error.returncode)
        except (KeyboardInterrupt, Interrupted):
            sys.exit(130)
        except BrokenPipeError:  # As with `| head`. Python would complain again when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except Exception as error:
            if options["traceback"]:
                raise
            self.say(f"Error: {type(error).__name__}: {error}\nAdd --traceback to see where.")
            sys.exit(1)

    def say(self, message: str) -> None:
        """To standard error."""
        self.stderr.write(printable(message, but="\n\t"), style_func=str)

    def warn(self, message: str) -> None:
        self.say(f"Warning: {message}")

    def print_json(self, data: object) -> None:
        self.stdout.write(json.dumps(data, indent=2, ensure_ascii=False))
