from dataclasses import dataclass
from functools import cached_property

from flowstudio.core.flow import Flow
from flowstudio.engines.control import Control
from flowstudio.jobs.reports import StartingRun
from flowstudio.projects.reading import flow_to_read
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.outcomes import StepOutcome, StepTry


@dataclass(frozen=True)
class Attempt:
    """The latest try of a step, in the hands of the worker that holds its lease."""

    run: ScenarioRun
    position: int
    control: Control

    @cached_property
    def flow(self) -> Flow:
        """As it is now: only the steps are kept from the run's beginning."""
        return flow_to_read(self.run.project)

    @property
    def tries(self) -> tuple[StepTry, ...]:
        return StepOutcome(**self.run.outcomes[self.position]).tries

    @property
    def starter(self) -> dict[str, object]:
        """What its jobs say of it."""
        run = self.run
        return StartingRun(id=run.pk, scenario=run.name, scenario_id=run.scenario).plain()
