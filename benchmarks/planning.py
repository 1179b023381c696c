"""Planning ten years of days through ten recipes: files, database, planner and report."""

import sys
from itertools import groupby
from statistics import median
from time import perf_counter

from benchmarks.home import FOLDER  # isort: split

from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from benchmarks import backfill
from flowstudio.core.planning.folded_judging import judge_of
from flowstudio.core.planning.folding import every_read
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.jobs.plan_reports import PlanQuery, report_plan
from flowstudio.jobs.starting import plan_build
from flowstudio.projects import versions
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project, Version, find_project

DAYS, RECIPES, RUNS, GOAL_SECONDS = 3650, 10, 5, 2


def measure(case: str, project: Project, request: BuildRequest) -> tuple[float, int]:
    seconds = []
    for _ in range(RUNS):
        with CaptureQueriesContext(connection) as queries:
            start = perf_counter()
            report = report_plan(project, plan_build(project, request), PlanQuery(limit=0))
            seconds.append(perf_counter() - start)
    assert not report.problems, report.problems
    print(
        f"{case:<34}{report.total:>7,} activities{median(seconds):>7.2f} s{len(queries):>4} queries"
    )
    return median(seconds), len(queries)


def record_as_built(project: Project, request: BuildRequest) -> None:
    """Writes what a job would leave in the database, but no data: planning reads none."""
    plan = plan_build(project, request)
    for recipe, group in groupby(plan.steps, lambda step: step.recipe):
        (item,), steps = plan.flow.outputs(plan.flow.recipes[recipe]), [*group]
        only = dict.fromkeys((item.id, *every_read(steps[0].reads)))
        judge = judge_of(plan.flow, StoredFacts(project, only), item)
        with transaction.atomic():
            for step in steps:
                version = Version(project=project, item=item.id, partition=step.partition)
                version.files, version.schema, version.digests = [], [], {}
                version.rows, version.content = 1, "0" * 32
                versions.publish(project, item, version, judge.record(step.reads))


def main() -> None:
    (folder := FOLDER / "backfill").mkdir()
    call_command("apply", str(backfill.write_flow(folder, DAYS, RECIPES)))
    project = find_project(folder.name)
    request = BuildRequest(targets=(f"step{RECIPES}",), partitions=backfill.spec(DAYS))
    _, few = measure("One day, never built", project, request.but(partitions=backfill.spec(1)))
    results = [measure("Ten years, never built", project, request)]
    record_as_built(project, request)
    results.append(measure("Ten years, up to date", project, request))
    backfill.file_of(folder, backfill.FIRST_DAY).write_text("n\n100\n")
    results.append(measure("Ten years, one file changed", project, request))
    results.append(measure("Ten years, forced", project, request.but(mode="upstream-all")))
    if any(seconds >= GOAL_SECONDS or queries > few for seconds, queries in results):
        sys.exit(f"The goal is under {GOAL_SECONDS} s, with no more queries than for one day.")


if __name__ == "__main__":
    main()
