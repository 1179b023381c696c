"""The flags by which `connections` and `channels` choose the projects that may use one."""

from argparse import ArgumentParser
from typing import Any

from flowstudio.administration.models import Shared
from flowstudio.core.errors import Refused
from flowstudio.projects.reserving import reserve, reserved_for


def add_project_flags(parser: ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--projects", metavar="A,B", help="only these may use it")
    either.add_argument("--all-projects", action="store_true", help="all may use it, as by default")


def check_project_flags(options: dict[str, Any]) -> None:
    given = options["all_projects"] or options["projects"] is not None
    if given and options["action"] not in ("add", "edit"):
        raise Refused("--projects and --all-projects go only with add and edit.")


def apply_project_flags(row: Shared, options: dict[str, Any]) -> None:
    if options["all_projects"]:
        reserve(row, None)
    elif options["projects"] is not None:
        reserve(row, options["projects"].replace(",", " ").split())


def project_cells(row: Shared) -> list[str]:
    """For a listing. None where all may use it."""
    keys = reserved_for(row)
    return [] if keys is None else [f"only {','.join(keys)}" if keys else "no project"]
