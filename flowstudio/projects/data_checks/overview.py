"""Each of a dataset's checks, with how its current data did."""

from flowstudio.core.errors import Broken, Unknown
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.values import Value
from flowstudio.engines.data_checks import fitted
from flowstudio.framework.api import Error
from flowstudio.projects.data_checks.examining import facts_needed
from flowstudio.projects.data_checks.reports import (
    DataCheckOutcome,
    DataCheckRunInfo,
    outcomes_of,
)
from flowstudio.projects.data_checks.standing import DataCheckStanding, standings
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import DataCheckRun, Project, in_chunks
from flowstudio.projects.origins import Occasion


class DataCheckFailure(DataCheckOutcome):
    run: int
    partition: str | None


class DataCheckSummary(Value):
    rule: str | None
    """In plain words. Null while it does not fit, or a schema is not known."""
    problem: Error | None = None
    """Why it does not fit. `field` is within the check."""
    passed: int = 0
    failed: int = 0
    """In how many partitions of the current data."""
    failure: DataCheckFailure | None = None
    """That of the last partition in which it fails."""


class DataCheckOverview(Value):
    checks: list[DataCheckSummary]
    """In the order of the dataset's `checks`."""
    standing: DataCheckStanding | None
    refused: DataCheckRunInfo | None
    """The last attempt that a check refused, unless its partition has been written since."""


def overview(project: Project, flow: Flow, item: Item) -> DataCheckOverview:
    facts = StoredFacts(project, facts_needed(flow, [item]), occasion=Occasion("hurried"))
    checked = standings(facts, flow, [item]).get(item.id)
    runs = checked.runs if checked else []
    own = project.data_check_runs.filter(item=item.id).defer("samples")
    failing = in_chunks(each.pk for each in runs if each.errors or each.warnings)
    failures = _failures([run for chunk in failing for run in own.filter(pk__in=chunk)])
    summaries = []
    for position, check in enumerate(item.checks):
        if isinstance(test := fitted(project.sandbox, flow, item, check), Broken):
            problem = None if isinstance(test, Unknown) else Error.of(test)
            summary = DataCheckSummary(rule=None, problem=problem)
        else:
            summary = DataCheckSummary(rule=test.rule)
        if check.enabled:
            found = failures.get(position, [])
            counts = {"passed": len(runs) - len(found), "failed": len(found)}
            summary = summary.but(**counts, failure=found[-1] if found else None)
        summaries.append(summary)
    refused = own.filter(published=False, errors__gt=0).order_by("-pk").first()
    written = own.filter(published=True).exclude(occasion="request")
    if refused and written.filter(pk__gt=refused.pk, partition=refused.partition).exists():
        refused = None
    return DataCheckOverview(
        checks=summaries,
        standing=checked.standing if checked else None,
        refused=DataCheckRunInfo.of(refused) if refused else None,
    )


def _failures(runs: list[DataCheckRun]) -> dict[int, list[DataCheckFailure]]:
    """By the check's position."""
    found: dict[int, list[DataCheckFailure]] = {}
    for run in sorted(runs, key=lambda each: each.partition):
        for each in outcomes_of(run):
            if not each.passed:
                failure = DataCheckFailure(
                    **dict(each), run=run.pk, partition=run.partition or None
                )
                found.setdefault(each.position, []).append(failure)
    return found
