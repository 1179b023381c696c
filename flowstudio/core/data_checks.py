"""What a dataset's rows must satisfy. The consistency check is another thing: it reads schemas."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from flowstudio.core.names import Name, Scalar
from flowstudio.core.references import Refers
from flowstudio.core.schema import Text
from flowstudio.core.values import UNTAGGED, Value, canonical
from flowstudio.core.variables import REFERENCE

Level = Literal["error", "warning"]
Columns = Annotated[tuple[Text, ...], Field(min_length=1)]


class _DataCheck(Value):
    name: Annotated[Text, Field(max_length=200)] = ""
    """Shown before the description of its settings."""
    level: Level = "error"
    """An error keeps new data from being published. A warning only tells."""
    enabled: bool = True


class _Bounded(_DataCheck):
    min: Scalar = None
    max: Scalar = None
    """Both bounds are allowed values, and may be variables."""

    @model_validator(mode="after")
    def _has_a_bound(self) -> Self:
        if self.min is None and self.max is None:
            raise ValueError("needs a min, a max or both")
        return self


class RowCountCheck(_Bounded):
    type: Literal["row_count"]


class NotNullCheck(_DataCheck):
    type: Literal["not_null"]
    columns: Columns


class UniqueCheck(_DataCheck):
    type: Literal["unique"]
    columns: Columns
    """Taken together. A row with a null in one of them passes."""


class RangeCheck(_Bounded):
    type: Literal["range"]
    column: Text


class AllowedValuesCheck(_DataCheck):
    type: Literal["allowed_values"]
    column: Text
    values: Annotated[tuple[Scalar, ...], Field(min_length=1, max_length=10_000)]


class PresentInCheck(_DataCheck):
    type: Literal["present_in"]
    columns: Columns
    dataset: Annotated[Name, Refers(("dataset",))]
    dataset_columns: tuple[Text, ...] = ()
    """One of the other dataset's for each of `columns`. By default those with the same names."""

    @property
    def counterparts(self) -> tuple[str, ...]:
        return self.dataset_columns or self.columns

    @model_validator(mode="after")
    def _pairs_up(self) -> Self:
        if len(self.counterparts) != len(self.columns):
            raise ValueError("needs as many dataset_columns as columns")
        return self


class FormulaCheck(_DataCheck):
    type: Literal["formula"]
    formula: Text
    over: Literal["row", "dataset"] = "row"
    """`row`: it is true for each row. `dataset`: it totals all rows, as `sum(amount) > 0` does."""


DataCheck = Annotated[
    RowCountCheck
    | NotNullCheck
    | UniqueCheck
    | RangeCheck
    | AllowedValuesCheck
    | PresentInCheck
    | FormulaCheck,
    Field(discriminator="type"),
    UNTAGGED,
]


def looked_up(checks: Iterable[DataCheck]) -> list[str]:
    """The datasets in which the enabled ones look values up."""
    return [each.dataset for each in checks if each.enabled and isinstance(each, PresentInCheck)]


def demands(checks: Sequence[DataCheck], variables: Mapping[str, Scalar]) -> object:
    """As JSON: what these checks ask for, with the variables that they mention."""
    asked = [each.brief() if each.enabled else None for each in checks]
    return [asked, {name: variables.get(name) for name in REFERENCE.findall(canonical(asked))}]
