"""How datasets' current data stands with their present checks."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.values import Value
from flowstudio.projects.data_checks.examining import marks_of, stamp_of
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import DataCheckRun


class DataCheckStanding(Value):
    state: Literal["misfit", "error", "warning", "unchecked", "passed", "no_data"]
    """The first that applies. `misfit`: a check does not fit the schema."""
    errors: int
    warnings: int
    """Failed checks, each counted once for each partition."""
    unchecked: int
    """How many partitions have data that these checks have not run on."""


class Checked(NamedTuple):
    runs: list[DataCheckRun]
    """Those of the present checks on the current data. Their results are not loaded."""
    standing: DataCheckStanding


def standings(facts: StoredFacts, flow: Flow, items: Iterable[Item]) -> Mapping[str, Checked]:
    """For those that have an enabled check. `facts` also has the datasets that they look in."""
    runs: dict[str, list[DataCheckRun]] = {each.id: [] for each in items if each.is_checked}
    if runs:
        current = facts.project.data_check_runs.filter(current=True)
        current = current.filter(item__in=runs) if len(runs) == 1 else current
        for run in current.defer("results", "samples"):
            runs.get(run.item, []).append(run)
    return {key: _checked(facts, flow, flow.items[key], each) for key, each in runs.items()}


def _checked(facts: StoredFacts, flow: Flow, item: Item, latest: list[DataCheckRun]) -> Checked:
    marks, stamp = marks_of(facts, flow, item), stamp_of(facts, flow, item)
    runs = [run for run in latest if (run.stamp, run.mark) == (stamp, marks.get(run.partition))]
    counts = {
        "errors": sum(each.errors for each in runs),
        "warnings": sum(each.warnings for each in runs),
        "unchecked": len(marks) - len(runs),
    }
    applies = {
        "misfit": facts.misfit_checks(flow, item),
        "error": counts["errors"],
        "warning": counts["warnings"],
        "unchecked": counts["unchecked"],
        "passed": runs,
    }
    state = next((name for name, found in applies.items() if found), "no_data")
    return Checked(runs, DataCheckStanding.model_validate({"state": state, **counts}))
