"""The steps of a scenario."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from flowstudio.core.names import Name, Scalar, VariableName
from flowstudio.core.planning.modes import Mode
from flowstudio.core.references import Refers
from flowstudio.core.schema import Text
from flowstudio.core.values import UNTAGGED, Value

_BUILDABLE = Refers(("dataset", "folder", "model", "recipe"))


class _Step(Value):
    title: Text = ""
    """Shown in place of a description of its settings."""
    enabled: bool = True
    when: Literal["success", "failure", "always"] = "success"
    """`success`: only if no earlier step failed. `failure`: only if one did."""
    retries: Annotated[int, Field(ge=0, le=100)] = 0
    """How often it is tried again after failing."""
    retry_seconds: Annotated[int, Field(ge=0, le=86_400)] = 60
    """The pause before each new try."""


class BuildStep(_Step):
    type: Literal["build"]
    targets: Annotated[tuple[Name, ...], _BUILDABLE] = ()
    all: bool = False
    """In place of targets: the final items of the Flow, or of `zone`."""
    zone: Annotated[Name | None, Refers(("zone",))] = None
    mode: Mode = "upstream"
    partitions: Text | None = None
    """A spec. Keywords such as `PREVIOUS_DAY` count from the run's scheduled time."""
    skip_missing: bool = False
    stop_at_zone: bool = False
    update_schemas: bool = False

    @model_validator(mode="after")
    def _has_targets(self) -> Self:
        if self.all == bool(self.targets):
            raise ValueError("name its targets, or set all, but not both")
        if self.zone and not self.all:
            raise ValueError("a zone goes only with all")
        return self


class CheckFlowStep(_Step):
    """The consistency check. It fails if it finds an error."""

    type: Literal["check_flow"]
    nodes: Annotated[tuple[Name, ...], _BUILDABLE] = ()
    zone: Annotated[Name | None, Refers(("zone",))] = None
    """With neither nodes nor a zone, the whole Flow is checked."""
    data: bool = True
    recipes: bool = True
    slow: bool = False
    recheck: bool = False


class PropagateStep(_Step):
    """Automatic propagation. It fails if it leaves a recipe broken, and confirms no rename."""

    type: Literal["propagate"]
    node: Annotated[Name, Refers(("dataset", "recipe"))]
    build: bool = False
    rebuild_inputs: bool = True
    rebuild_runtime: bool = True
    partitions: Text | None = None


class CheckDataStep(_Step):
    """Runs data checks on the current data. It fails if one at the level `error` does."""

    type: Literal["check_data"]
    datasets: Annotated[tuple[Name, ...], Refers(("dataset",))] = ()
    """By default, all that have checks."""
    partitions: Text | None = None
    """A spec for those that are partitioned. By default, all partitions."""
    fail_on_warning: bool = False


class Assignment(Value):
    """A variable's new value: a fixed one, a period, or one computed from a dataset."""

    name: VariableName
    value: Scalar = None
    period: Text | None = None
    """A keyword such as `PREVIOUS_DAY` or `CURRENT_MONTH-2`, which gives the period's id."""
    dataset: Annotated[Name | None, Refers(("dataset",))] = None
    formula: Text | None = None
    """Gives one value from all rows of `dataset`, such as `max(day)`."""

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if (self.dataset is None) != (self.formula is None):
            raise ValueError("a formula and a dataset go together")
        if sum(each is not None for each in (self.value, self.period, self.formula)) > 1:
            raise ValueError("give only one of value, period and formula")
        return self


class SetVariablesStep(_Step):
    """Changes the project's variables, for this run and all that comes after it."""

    type: Literal["set_variables"]
    variables: Annotated[tuple[Assignment, ...], Field(min_length=1)]


class RunScenarioStep(_Step):
    """Waits for the other scenario, which gets the same scheduled time, and fails if it does."""

    type: Literal["run_scenario"]
    scenario: Annotated[Name, Refers(("scenario",))]


ScenarioStep = Annotated[
    BuildStep | CheckFlowStep | PropagateStep | CheckDataStep | SetVariablesStep | RunScenarioStep,
    Field(discriminator="type"),
    UNTAGGED,
]
