"""Data checks under new column names."""

from collections.abc import Mapping

from flowstudio.core.data_checks import (
    AllowedValuesCheck,
    DataCheck,
    FormulaCheck,
    PresentInCheck,
    RangeCheck,
    RowCountCheck,
)
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item
from flowstudio.core.propagation.knowledge import Knowledge
from flowstudio.core.schema import Renames


def with_checks_renamed(
    flow: Flow, past: Flow, known: Knowledge, renames: Mapping[str, Renames]
) -> Flow:
    """`past` has the datasets under their old names, and `renames` is by dataset."""
    changed = []
    for item in flow.items.values() if renames else ():
        checks = tuple(_renamed(c, past.items[item.id], known, renames) for c in item.checks)
        if checks != item.checks:
            changed.append(item.but(checks=checks))
    return flow.with_nodes(changed) if changed else flow


def _renamed(
    check: DataCheck, past: Item, known: Knowledge, renames: Mapping[str, Renames]
) -> DataCheck:
    own = renames.get(past.id, {})
    if isinstance(check, RowCountCheck):
        return check
    if isinstance(check, FormulaCheck):
        return check.but(formula=known.renamed_formula(check.formula, past.columns or (), own))
    if isinstance(check, RangeCheck | AllowedValuesCheck):
        return check.but(column=own.get(check.column, check.column))
    columns = tuple(own.get(name, name) for name in check.columns)
    if not isinstance(check, PresentInCheck):
        return check.but(columns=columns)
    theirs = tuple(renames.get(check.dataset, {}).get(name, name) for name in check.counterparts)
    implied = theirs == columns and not check.dataset_columns
    return check.but(columns=columns, dataset_columns=() if implied else theirs)
