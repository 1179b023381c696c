from argparse import ArgumentParser
from typing import Any, get_args

from flowstudio.core.errors import DataError, NotFound
from flowstudio.core.planning.modes import Mode
from flowstudio.core.planning.plan import BuildRequest, Plan
from flowstudio.core.storable import check_storable
from flowstudio.framework.commands import Verb, printable
from flowstudio.jobs.plan_reports import PROVISIONAL, PlanQuery, PlanReport, report_plan
from flowstudio.jobs.reports import ActivityReport, JobReport, report_job
from flowstudio.jobs.starting import plan_build, refusal, start_job
from flowstudio.jobs.waiting import wait_for
from flowstudio.projects.models import find_project
from flowstudio.storage.readers.warnings import abridged


class Command(Verb):
    help = "Build items and wait for the job. Ctrl-C aborts it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("project")
        add("items", metavar="ITEM", nargs="*", help="an item, or a recipe for its outputs")
        add("--all", action="store_true", help="build the final items of the Flow")
        add("--zone", help="build the final items of this zone")
        add("--mode", choices=get_args(Mode), default="upstream")
        add("--partitions", metavar="SPEC", help="such as 2024-01-01/2024-01-31, or * for all")
        add("--skip-missing", action="store_true", help="leave out partitions with missing inputs")
        add("--stop-at-zone", action="store_true", help="do not go upstream of the target's zone")
        add("--update-schemas", action="store_true", help="accept recipes' inferred schemas")
        add("--dry-run", action="store_true", help="print the plan, and run nothing")
        add("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        project = find_project(options["project"])
        flags = {name: options[name] for name in BuildRequest.model_fields if name in options}
        flags["all"] |= options["zone"] is not None
        check_storable(flags)
        request = BuildRequest(targets=options["items"], **flags)
        if options["dry_run"]:
            plan = plan_build(project, request)
            if plan.problems:
                raise refusal(plan.problems)
            self._tell_notes(plan, "Would update")
            if plan.deferred:
                self.warn(PROVISIONAL)
            self._print(report_plan(project, plan, PlanQuery()), options["json"])
            return
        job, plan = start_job(project, None, request)
        self._tell_notes(plan, "Updated")
        try:
            report = report_job(wait_for(job))
        except NotFound:
            raise DataError(f"Job {job.pk} ended, because its project was deleted.") from None
        later = [each for each in report.warnings if each not in plan.warnings]
        for warning in abridged([*later, *_warnings(report.activities)]):
            self.warn(warning)
        for each in report.activities:
            if each.state == "done" and each.message:
                self.say(each.message)
        self._print(report, options["json"])
        if report.state != "done":
            failed = [each for each in report.activities if each.state == "failed"]
            causes = [f"{_label(each)}: {each.message}" for each in failed[:20]]
            if failed[20:]:
                causes.append(f"And {len(failed) - 20:,} more.")
            if report.state == "failed" and not failed:
                causes = [report.message]
            ending = "failed" if report.state == "failed" else "was aborted"
            raise DataError("\n".join([f"Job {report.id} {ending}.", *causes]))

    def _tell_notes(self, plan: Plan, verb: str) -> None:
        for item, found in plan.schema_updates.items():
            self.say(f"{verb} the schema of {plan.flow.items[item].name}: its recipe {found}.")
        for warning in plan.warnings:
            self.warn(warning)
        for item, explanation in plan.held_back.items():
            self.say(f"{plan.flow.items[item].name}: {explanation}.")

    def _print(self, report: JobReport | PlanReport, as_json: bool) -> None:
        if as_json:
            self.print_json(report.plain())
        elif not report.activities:
            self.stdout.write("Nothing to build.")
        else:
            names = [printable(_label(each)) for each in report.activities]
            width = max(map(len, names))
            for name, each in zip(names, report.activities, strict=True):
                rows = "" if each.rows is None else f" (rows: {each.rows:,})"
                files = "" if each.files is None else f" (files: {each.files:,})"
                skipped = each.state == "skipped"
                why = printable(each.message if skipped else each.explanation)
                folds = f" (folded: {_few(each.folded)})" if each.folded and not skipped else ""
                self.stdout.write(f"{each.state:<8} {name:<{width}}  {why}{folds}{rows}{files}")


def _warnings(activities: list[ActivityReport]) -> list[str]:
    """Each once. Among several activities, it says whose it is."""
    labels: dict[str, list[str]] = {}
    for each in activities:
        for warning in dict.fromkeys(each.warnings):
            labels.setdefault(warning, []).append(_label(each))
    told = []
    for warning, (first, *others) in labels.items():
        whose = f"{first} and {len(others):,} more" if others else first
        is_plain = len(activities) == 1 or warning.startswith(f"{first}:")
        told.append(warning if is_plain else f"{whose}: {warning}")
    return told


def _few(names: list[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")


def _label(activity: ActivityReport) -> str:
    return " ".join(filter(None, (", ".join(activity.outputs), activity.partition)))
