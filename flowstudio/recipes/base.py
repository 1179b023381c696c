"""What a recipe type provides, and what it is given."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as attribute
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from flowstudio.core.derived import Derived
from flowstudio.core.errors import Broken, suggestion
from flowstudio.core.names import Scalar
from flowstudio.core.nodes import Item, ItemKind
from flowstudio.core.schema import Column, Renames, Schema
from flowstudio.core.values import Value
from flowstudio.core.variables import as_text, expand
from flowstudio.recipes.fields import variables_within

if TYPE_CHECKING:
    from flowstudio.recipes.following import Renaming

Rows = Sequence[Sequence[Any]]
Task = Literal["classification", "regression"]


class Reference(Value):
    """A setting that names a column of an input."""

    input: str
    """The recipe's name for it."""
    column: str
    field: str


@dataclass(frozen=True)
class Table:
    """An input, or what a recipe has made of one so far, as a query sees it."""

    name: str
    columns: Schema
    references: list[Reference] = attribute(default_factory=list, compare=False)
    """Those that `column` has resolved."""
    made: frozenset[str] = frozenset()
    """The columns that the recipe has added, or put in the place of the input's."""

    def column(self, name: str, field: str) -> Column:
        """Every setting that names a column comes through here, with its exact path."""
        for column in self.columns:
            if column.name == name:
                if name not in self.made:
                    self.references.append(Reference(input=self.name, column=name, field=field))
                return column
        if not name:
            raise Broken("Choose a column.", field=field)
        hint = suggestion(name, (column.name for column in self.columns))
        raise Broken(f'{self.name} has no column "{name}".{hint}', field=field)

    def then(self, columns: Schema, replaced: Collection[str] = ()) -> "Table":
        """The same rows at a later stage. `replaced` are old names that now mean other columns."""
        new = {each.name for each in columns} - {each.name for each in self.columns}
        return replace(self, columns=columns, made=self.made.union(new, replaced))


class Forecast(NamedTuple):
    """What a recipe may expect of the model that it reads."""

    target: str
    task: Task
    prediction_type: str
    features: tuple[str, ...]
    """Those that the recipe's dataset has."""


@dataclass(frozen=True)
class Context:
    tables: tuple[Table, ...]
    """The inputs that are datasets."""
    variables: Mapping[str, Scalar]
    output_count: int
    schema_of: Callable[[str, Table], Schema] = attribute(compare=False)
    """Binds a query over one table, without running it. Raises `Broken`."""
    forecast: Forecast | None = None

    def text(self, value: Scalar) -> str:
        """A `Template` or a `Given`, with its variables put in."""
        return expand(as_text(value), self.variables)

    def whole_number(self, value: Scalar, field: str, least: int = 0, most: int = 2**62) -> int:
        if not (text := self.text(value).strip()):
            raise Broken("Enter a number.", field=field)
        digits = text.removeprefix("-")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 20):
            raise Broken(f'"{text}" is not a whole number.', field=field)
        if not least <= (number := int(text)) <= most:
            bound = f"at least {least:,}" if number < least else f"at most {most:,}"
            raise Broken(f"It must be {bound}, not {number:,}.", field=field)
        return number


class Note(NamedTuple):
    """Something to tell about the data, which takes a query of its own."""

    field: str
    query: str
    """Over the recipe's inputs. It gives few rows."""
    say: Callable[[Rows], str | None]
    level: Literal["info", "warning"] = "warning"
    """Previews tell both. A build spends time on warnings only."""


_variables: Derived[frozenset[str]] = Derived()


class Settings(Value):
    input_count: ClassVar[tuple[int, int | None]] = (1, 1)
    output_count: ClassVar[tuple[int, int | None]] = (1, 1)
    input_kinds: ClassVar[tuple[ItemKind, ...]] = ("dataset",)
    output_kinds: ClassVar[tuple[ItemKind, ...]] = ("dataset",)
    names_its_inputs: ClassVar[bool] = False
    """Whether the settings refer to inputs by alias, as code does, or by position."""

    def variables(self) -> frozenset[str]:
        return _variables.of(self, lambda: frozenset(variables_within(self)))

    def redispatches(self) -> bool:
        """Whether one activity splits the rows into all partitions of the outputs."""
        return False

    def keeps_columns(self) -> bool:
        """Whether its queries always bind, and give its input's columns. That spares binding."""
        return False

    def has_runtime_schema(self) -> bool:
        """Whether only running it tells its outputs' schemas."""
        return False

    def refreshed(self, context: Context, ask: Callable[[str], Rows]) -> Self:
        """For a run-time schema: the settings for this run. `ask` queries the inputs."""
        return self

    def renamed(self, renaming: "Renaming") -> Self:
        """The settings that give the same values in the same places from the renamed inputs.

        Raises `Broken` where there are none.
        """
        return renaming.followed(self)

    def own_renames(self) -> Renames:
        """The columns of its input that it is set to rename, with their last names."""
        return {}

    def keeps_values(self) -> bool:
        """Whether some of its columns come from a list of values that the data may outgrow."""
        return False

    def with_new_values(self, context: Context, ask: Callable[[str], Rows]) -> Self:
        """With those that the inputs have added to such lists. `ask` queries the inputs."""
        return self

    def disarmed(self) -> Self:
        """For a copy of a project: with all turned off that would write outside the store."""
        return self

    def essence(self, outputs: Sequence[Item]) -> object:
        """What of the settings decides the result, as JSON. Several outputs go by position."""
        return [self.brief(), [each.id for each in outputs]] if outputs[1:] else self.brief()

    def check(self, aliases: tuple[str, ...], variables: Mapping[str, Scalar]) -> None:
        """Raise `Refused` for settings that must not be stored."""

    def queries(self, context: Context) -> tuple[str, ...]:
        """DuckDB SQL for each output. Raises `Broken` where the settings do not fit."""
        raise NotImplementedError

    def notes(self, context: Context) -> Sequence[Note]:
        """Asked only of settings that fit."""
        return ()
