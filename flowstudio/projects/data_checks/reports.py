"""What data checks answer."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from flowstudio.core.data_checks import Level
from flowstudio.core.schema import Column, bare_column
from flowstudio.core.values import Value
from flowstudio.projects.models import DataCheckRun


class DataCheckOutcome(Value):
    position: int
    """Among the dataset's checks, as they were then."""
    level: Level
    """That of the check. One that does not fit the schema is an error, whatever its own."""
    passed: bool
    message: str
    offending: int | None = None
    """How many rows break it. Null unless it judges rows."""


class DataCheckResult(DataCheckOutcome):
    dataset: str
    dataset_id: str
    partition: str | None
    run: int | None
    """Null where there was no data to check."""


class DataCheckReport(Value):
    errors: int
    warnings: int
    results: tuple[DataCheckResult, ...]


class DataCheckRunInfo(Value):
    """All of a dataset's checks, on one content of one partition."""

    id: int
    partition: str | None
    occasion: Literal["build", "read", "notebook", "request"]
    """`read`: a build read a source."""
    published: bool
    """False for new data that did not become the dataset's."""
    job: int | None
    rows: int
    errors: int
    warnings: int
    results: tuple[DataCheckOutcome, ...]
    created_at: datetime

    @classmethod
    def of(cls, run: DataCheckRun) -> "DataCheckRunInfo":
        fields = {name: getattr(run, name) for name in cls.model_fields}
        return cls.model_validate(fields | {"partition": run.partition or None})


class OffendingRows(Value):
    position: int
    """Of the check that they break."""
    total: int
    columns: tuple[Column, ...]
    rows: list[list[str | None]]
    """The first few. Cells are text, and long ones are cut."""


def outcomes_of(run: DataCheckRun) -> list[DataCheckOutcome]:
    return [DataCheckOutcome(**each) for each in run.results]


def failed(outcomes: Iterable[DataCheckOutcome], level: Level) -> list[DataCheckOutcome]:
    return [each for each in outcomes if not each.passed and each.level == level]


def offenders_of(run: DataCheckRun) -> list[OffendingRows]:
    if not run.samples:
        return []
    columns = tuple(bare_column(*each) for each in run.samples["columns"])
    return [
        OffendingRows(position=each.position, total=each.offending or 0, columns=columns, rows=rows)
        for each in outcomes_of(run)
        if (rows := run.samples["rows"].get(str(each.position)))
    ]
