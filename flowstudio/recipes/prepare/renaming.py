"""Steps for renamed columns. Each step is tried under both sets of names, and compared."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from sqlglot import exp

from flowstudio.core.errors import Broken
from flowstudio.core.schema import Renames, Schema, renamed
from flowstudio.core.values import Value
from flowstudio.core.variables import StandIn
from flowstudio.recipes.base import Context, Table
from flowstudio.recipes.fields import variables_within
from flowstudio.recipes.following import Renaming, by_position, followed, same_types
from flowstudio.recipes.prepare.chain import Chain
from flowstudio.recipes.prepare.columns import ColumnRename, RenameColumnsStep
from flowstudio.recipes.prepare.step import Step

_TABLE = "/step"


class _Names(NamedTuple):
    """The columns between two steps, as they were and as they are to be."""

    before: Schema
    after: Schema

    @property
    def renames(self) -> dict[str, str]:
        return by_position(self.before, self.after)


class _Trial(Chain):
    """It tracks the columns and writes no query, which would take most of the time."""

    def _push(self, query: exp.Select) -> None:
        pass


def renamed_steps(steps: Sequence[Step], renaming: Renaming) -> tuple[Step, ...]:
    context = renaming.before
    names = if_enabled = _Names(context.tables[0].columns, renaming.after.tables[0].columns)
    result: list[Step] = []
    for step in steps:
        if not names.renames:
            result.append(step)
            continue
        if not step.enabled:
            new_step, if_enabled = _disabled(step, if_enabled, names, renaming)
            result.append(new_step)
            continue
        as_values = not names.renames.keys().isdisjoint(step.names_as_values(names.before))
        back, new, names = _enabled(step, names, context)
        if_enabled = names
        if back:
            pairs = tuple(ColumnRename(column=now, to=old) for now, old in back.items())
            result.append(RenameColumnsStep(type="rename_columns", renames=pairs))
            renaming.remarks.append(_why_back(len(result), back, as_values))
        if new is None:
            renaming.remarks.append("A step that renamed columns to their new names is removed.")
        else:
            result.append(new)
    return tuple(result)


def final_names(steps: Sequence[Step]) -> dict[str, str]:
    """By a column's first name: the last that rename steps give it, if it reaches the end."""
    first: dict[str, str] = {}
    vacated: set[str] = set()
    for index, step in enumerate(enabled := [each for each in steps if each.enabled]):
        if not isinstance(step, RenameColumnsStep):
            first = {name: old for name, old in first.items() if not step.removes(name)}
            continue
        moved = {}
        for each in step.renames:
            if each.column in first:
                moved[each.to] = first.pop(each.column)
            elif each.column not in vacated and not any(
                earlier.removes(each.column) for earlier in enabled[:index]
            ):
                moved[each.to] = each.column
        first |= moved
        vacated.update(name for each in step.renames for name in (each.column, each.to))
    return {old: name for name, old in first.items() if old and name and old != name}


def _enabled(step: Step, names: _Names, context: Context) -> tuple[Renames, Step | None, _Names]:
    """What must be renamed back ahead of it, the step if it is still needed, and what it gives."""
    was = _chain(names.before, context)
    step.apply(was)
    for kept in _kept_names(step, was, names):
        back = {now: old for old, now in names.renames.items() if old in kept}
        given = _Names(names.before, renamed(names.after, back))
        if found := _fitting(step, was, given, context):
            new, after = found
            return back, _without_idle(new, step), _Names(was.table.columns, after)
    back = {now: old for old, now in names.renames.items()}
    return back, step, _Names(was.table.columns, was.table.columns)


def _disabled(
    step: Step, if_enabled: _Names, names: _Names, renaming: Renaming
) -> tuple[Step, _Names]:
    """It may build on the disabled steps before it. It need not fit, and then follows in part."""
    used = variables_within(step.but(enabled=True))
    variables = {name: renaming.variables.get(name, StandIn("0")) for name in used}
    context = replace(renaming.before, variables=variables)
    for given in (if_enabled, names):
        was = _chain(given.before, context)
        with suppress(Broken):
            step.apply(was)
            if found := _fitting(step, was, given, context):
                return found[0], _Names(was.table.columns, found[1])
    with suppress(Broken):
        step = _followed(step, was, names)
    return step, names


def _kept_names(step: Step, was: Chain, names: _Names) -> Iterator[Collection[str]]:
    """Ever more columns that could go back to their old names."""
    renames = names.renames
    needed = {*step.names_as_values(names.before)}
    made = {each.name.casefold() for each in was.table.columns if each.name in was.table.made}
    in_the_way = {old for old, now in renames.items() if now.casefold() in made}
    used = {each.column for each in was.table.references}
    holders = {now.casefold(): old for old, now in renames.items()}
    for wanted in (needed, needed | in_the_way, needed | in_the_way | used):
        kept: set[str] = set()
        for name in wanted & renames.keys():
            # Whichever column has taken its old name must go back too.
            while name and name not in kept:
                kept.add(name)
                name = holders.get(name.casefold(), "")
        yield kept


def _fitting(step: Step, was: Chain, names: _Names, context: Context) -> tuple[Step, Schema] | None:
    """The step as it does the same under the new names, and the columns that it then gives."""
    with suppress(Broken):
        for new in _variants(step, was, names):
            now = _chain(names.after, context)
            with suppress(Broken):
                new.apply(now)
                if same_types(was.table.columns, now.table.columns) and (
                    _places(was) == _places(now)
                ):
                    return new, now.table.columns
    return None


def _variants(step: Step, was: Chain, names: _Names) -> Iterator[Step]:
    """With default names that follow their column, and then with those spelled as they were."""
    yield (new := _followed(step, was, names))
    old = {each.name for each in names.before}
    pinned = new
    for each in was.written:
        if each.name not in old:
            pinned = _with_output(pinned, each.key, each.name)
    if pinned != new:
        yield pinned


def _followed(step: Step, was: Chain, names: _Names) -> Step:
    renames, scope = names.renames, Table(_TABLE, names.before)
    new = followed(step, was.field, was.table.references, {_TABLE: renames}, scope)
    for each in was.written:
        if each.name in renames:  # It replaces that column.
            new = _with_output(new, each.key, renames[each.name])
    return new


def _with_output(step: Step, key: str, name: str) -> Step:
    """Unchanged where the setting at `key` is not the whole name of one column."""

    def put(value: Any, path: Sequence[str]) -> Any:
        if not path:
            return name
        if isinstance(value, Value):
            return value.but(**{path[0]: put(getattr(value, path[0]), path[1:])})
        index = int(path[0])
        entries = [*value, *[""] * (index + 1 - len(value))]
        entries[index] = put(entries[index], path[1:])
        return tuple(entries)

    path = key.split(".")
    return put(step, path) if {"output", "outputs"} & {*path} else step


def _without_idle(step: Step, old: Step) -> Step | None:
    """Without the renames that the input has now made."""
    if not (isinstance(step, RenameColumnsStep) and isinstance(old, RenameColumnsStep)):
        return step
    pairs = zip(step.renames, old.renames, strict=True)
    needed = tuple(now for now, was in pairs if now.column != now.to or now == was)
    return step.but(renames=needed) if needed else None


def _places(chain: Chain) -> list[int]:
    """Where the columns that a step wrote stand. That tells one added from one replaced."""
    names = [each.name for each in chain.table.columns]
    return [names.index(each.name) for each in chain.written]


def _chain(columns: Schema, context: Context) -> Chain:
    """For one step alone, so that it records each column that the step names."""
    return _Trial(replace(context, tables=(Table(_TABLE, columns),)))


def _why_back(number: int, back: Renames, as_values: bool) -> str:
    pairs = ", ".join(f'"{now}" back to "{old}"' for now, old in back.items())
    reason = (
        "turns names into values"
        if as_values
        else f"would not work the same with the new name{'s' if len(back) > 1 else ''}"
    )
    return f"A new step {number} renames {pairs}, since the step after it {reason}."
