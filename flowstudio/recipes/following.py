"""How settings follow renamed columns: what `Settings.renamed` is given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as attribute
from itertools import count
from typing import Any, Protocol, Self, TypeVar

from flowstudio.core.errors import Broken, UserError
from flowstudio.core.names import Scalar
from flowstudio.core.schema import Renames, Schema
from flowstudio.core.values import Value
from flowstudio.recipes.base import Context, Reference, Table
from flowstudio.recipes.fields import is_formula
from flowstudio.recipes.sql_renaming import renamed_in_formula


class _Labelled(Protocol):
    @property
    def label(self) -> str: ...

    def but(self, **fields: object) -> Self: ...


V = TypeVar("V", bound=Value)
L = TypeVar("L", bound=_Labelled)


@dataclass(frozen=True)
class Renaming:
    """Of the inputs of a recipe that fits their old names."""

    before: Context
    after: Context
    """The same columns in the same places."""
    references: Sequence[Reference]
    outputs: Sequence[Schema]
    """As they were."""
    variables: Mapping[str, Scalar]
    """All of the project's. A context lacks those that only disabled parts use."""
    remarks: list[str] = attribute(default_factory=list)
    """For each change of the settings that is more than a new name for an old one."""

    @property
    def by_input(self) -> dict[str, Renames]:
        pairs = zip(self.before.tables, self.after.tables, strict=True)
        return {old.name: by_position(old.columns, new.columns) for old, new in pairs}

    def followed(self, settings: V) -> V:
        """With the new name in each setting that refers to a column."""
        first = self.before.tables[0]
        return followed(settings, "settings", self.references, self.by_input, first)

    def name_beside(self, name: str, others: Iterable[str]) -> str:
        """For a column that the recipe makes. It gives way, since an input's cannot."""
        if (free := free_name(name, others)) != name:
            self.remarks.append(
                f'Its own column "{name}" becomes "{free}", since a renamed column takes that name.'
            )
        return free

    def name_for_last(self, name: str) -> str:
        """For an optional column that follows those of the only input."""
        [renames] = self.by_input.values()
        others = (renames.get(each.name, each.name) for each in self.outputs[0][:-1])
        return name and self.name_beside(name, others)

    def told_apart(
        self, old: Sequence[L], new: Sequence[L], beside: Iterable[str]
    ) -> tuple[L, ...]:
        """Made columns under distinct names. A default name that would clash stays as it was."""
        result, taken, clashing = [*new], {name.casefold() for name in beside}, []
        # Names that stay have the first claim.
        for index in sorted(range(len(old)), key=lambda n: old[n].label != new[n].label):
            if new[index].label.casefold() in taken:
                clashing.append(index)
            taken.add(new[index].label.casefold())
        for index in clashing:
            name = self.name_beside(old[index].label, taken)
            if name == old[index].label:
                self.remarks.append(f'"{name}" keeps its name: "{new[index].label}" is taken.')
            taken.add(name.casefold())
            result[index] = new[index].but(name=name)
        return tuple(result)


def by_position(before: Schema, after: Schema) -> dict[str, str]:
    return {a.name: b.name for a, b in zip(before, after, strict=True) if a.name != b.name}


def same_types(before: Schema, after: Schema) -> bool:
    return [each.type for each in before] == [each.type for each in after]


def free_name(wanted: str, taken: Iterable[str]) -> str:
    folded = {name.casefold() for name in taken}
    names = (f"{wanted}_{number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name.casefold() not in folded)


def followed(
    settings: V,
    field: str,
    references: Iterable[Reference],
    renames: Mapping[str, Renames],
    scope: Table,
) -> V:
    """`field` is the path of `settings`, `renames` is by table, and formulas read `scope`."""
    tables = {each.field: each.input for each in references}
    names = [each.name for each in scope.columns]

    def visit(value: Any, at: str) -> Any:
        if is_formula(value) and value.strip():
            try:
                return renamed_in_formula(str(value), names, renames[scope.name])
            except UserError as error:
                # One that cannot be read is not in use, since the recipe fits.
                if at not in tables and not isinstance(error, Broken):
                    return value
                raise Broken(error.message, field=at, line=error.line) from None
        if isinstance(value, str):
            return renames[tables[at]].get(value, value) if at in tables else value
        if isinstance(value, tuple):
            return tuple(visit(each, f"{at}.{index}") for index, each in enumerate(value))
        if isinstance(value, Value):
            return changed(value, **{key: visit(each, f"{at}.{key}") for key, each in value})
        return value

    return visit(settings, field)  # type: ignore[no-any-return]


def changed(settings: V, **fields: object) -> V:
    """Like `but`, yet a setting that stays at its default is still not spelled out."""
    new = {key: value for key, value in fields.items() if value != getattr(settings, key)}
    return settings.but(**new) if new else settings
