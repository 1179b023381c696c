"""Trying one check on current data before it is saved. Nothing is stored."""

from flowstudio.core.data_checks import DataCheck
from flowstudio.core.errors import Broken, DataError, Interrupted, Unknown, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.validation import check_structure
from flowstudio.core.values import Value
from flowstudio.engines.control import time_limit
from flowstudio.engines.data_checks import fitted
from flowstudio.framework.api import Error
from flowstudio.projects.data_checks.examining import (
    Examiner,
    current_versions,
    facts_needed,
    marks_of,
)
from flowstudio.projects.data_checks.reports import (
    DataCheckOutcome,
    OffendingRows,
    offenders_of,
    outcomes_of,
)
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.foldability import check_foldable
from flowstudio.projects.models import Project
from flowstudio.projects.origins import Occasion

SECONDS = 30
MOST_PARTITIONS = 20


class DataCheckTrial(Value):
    problem: Error | None = None
    """Why it does not fit. `field` is within the check."""
    untried: str | None = None
    """Why a check that may fit has no outcome."""
    outcome: DataCheckOutcome | None = None
    partition: str | None = None
    """The last of those tried in which it fails."""
    offenders: OffendingRows | None = None
    partitions_tried: int = 0
    """Only the last few are."""
    partitions: int = 0


def try_check(project: Project, flow: Flow, item: Item, check: DataCheck) -> DataCheckTrial:
    check = check.but(enabled=True)
    item = item.but(checks=(check,))
    flow = flow.with_nodes([item])
    try:
        check_structure(flow)
        check_foldable(flow, flow)
        if isinstance(test := fitted(project.sandbox, flow, item, check), Broken):
            raise test
        return _run(project, flow, item)
    except Interrupted:
        return DataCheckTrial(untried=f"It takes more than {SECONDS} seconds.")
    except (Unknown, DataError) as error:
        return DataCheckTrial(untried=error.message)
    except UserError as error:
        field = error.field and error.field.removeprefix("checks.0.")
        return DataCheckTrial(problem=Error.of(error).but(field=field))


def _run(project: Project, flow: Flow, item: Item) -> DataCheckTrial:
    with time_limit(SECONDS) as control:
        facts = StoredFacts(
            project, facts_needed(flow, [item]), occasion=Occasion("recent", control)
        )
        existing = sorted(marks_of(facts, flow, item))
        versions = current_versions(facts, flow, item, existing[-MOST_PARTITIONS:])
        if not versions:
            raise DataError(f"{item.name} has no data yet.")
        runs = Examiner(facts, flow, item, "request").runs(versions)
    failing = [each for each in runs if each.errors or each.warnings]
    run = (failing or runs)[-1]
    return DataCheckTrial(
        outcome=outcomes_of(run)[0],
        partition=(run.partition or None) if failing else None,
        offenders=next(iter(offenders_of(run)), None),
        partitions_tried=len(runs),
        partitions=len(existing),
    )
