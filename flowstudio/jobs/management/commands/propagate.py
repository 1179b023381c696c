import shlex
from argparse import ArgumentParser
from typing import Any

from flowstudio.core.errors import DataError
from flowstudio.core.propagation.choices import PropagationOptions
from flowstudio.core.propagation.outlook import ColumnRenaming
from flowstudio.core.storable import check_storable
from flowstudio.framework.commands import Verb, printable
from flowstudio.jobs.models import Propagation
from flowstudio.jobs.propagating import actions
from flowstudio.jobs.propagating.driving import advance
from flowstudio.jobs.propagating.reports import PropagationReport, report
from flowstudio.jobs.waiting import wait_for
from flowstudio.projects.models import find_project


class Command(Verb):
    help = "Update the schemas downstream of a dataset or recipe, and run what that takes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project")
        add("node", metavar="NODE", help="a dataset or a recipe")
        add("--dry-run", action="store_true", help="print the effect; change and run nothing")
        add("--build", action="store_true", help="then build all final items downstream")
        add("--no-rebuild-inputs", action="store_true", help="keep pivots' lists of values")
        add("--no-rebuild-runtime", action="store_true", help="run no recipe to learn its schema")
        add("--partitions", metavar="SPEC", help="those to build; by default the latest")
        add(
            "--rename",
            nargs=3,
            action="append",
            default=[],
            metavar=("DATASET", "OLD", "NEW"),
            help="confirm that a column was renamed, and rewrite the recipes downstream",
        )
        add("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        check_storable([options["partitions"], options["rename"]])
        chosen = PropagationOptions(
            rebuild_inputs=not options["no_rebuild_inputs"],
            rebuild_runtime=not options["no_rebuild_runtime"],
            partitions=options["partitions"],
        )
        renames = [
            ColumnRenaming(item=i, before=old, after=new) for i, old, new in options["rename"]
        ]
        row = actions.draft(project, None, options["node"], chosen, renames)
        if not options["dry_run"]:
            _carry_out(actions.begin(row), build=options["build"])
        result = report(row)
        self._tell(result, options["json"])
        broken = [(each.recipe, each.message) for each in result.recipes if each.status == "broken"]
        causes = [f"Recipe {name} is broken. {message}" for name, message in broken]
        if result.source and result.source.status == "broken":
            causes.append(f"{result.source.item} cannot be read. {result.source.message}")
        if causes or result.message:
            raise DataError("\n".join([*causes, result.message]).strip())

    def _tell(self, result: PropagationReport, as_json: bool) -> None:
        for each in result.recipes:
            if each.remark:
                self.warn(f"{each.recipe}: {each.remark}")
        for effect in (result.source, *result.recipes):
            for misfit in effect.misfit_checks if effect else ():
                self.warn(misfit.message)
        for offer in result.renames:
            if offer.answer is None:
                flag = shlex.join(["--rename", offer.item, offer.before, offer.after])
                self.say(f"If {offer.before} was renamed to {offer.after}, run again with {flag}")
        if as_json:
            return self.print_json(result.plain())
        rows = [(each.status, each.recipe, each.message) for each in result.recipes]
        if source := result.source:
            rows.insert(0, (source.status, source.item, source.message))
        width = max((len(name) for _, name, _ in rows), default=0)
        lines = [f"{status:<12} {name:<{width}}  {said}".rstrip() for status, name, said in rows]
        lines += ["Built all final items downstream."] * result.built
        return self.stdout.write("\n".join(map(printable, lines)) or "No recipe reads it.")


def _carry_out(row: Propagation, build: bool) -> None:
    """A live server may take any step first."""
    try:
        actions.accept(row, build=build)
        row.refresh_from_db()
        while row.state == Propagation.State.RUNNING:
            if row.awaited:
                wait_for(row.awaited)
            advance(row)
            row.refresh_from_db()
    finally:
        actions.stop(row, Propagation.State.CLOSED)
