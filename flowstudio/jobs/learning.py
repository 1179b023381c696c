"""The work of train, score and evaluate recipes. It loads scikit-learn, so import it late."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from flowstudio.core.flow import Flow
from flowstudio.core.planning.reach import Reach
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.inference import Compiled
from flowstudio.engines.learning import files, training
from flowstudio.engines.learning.reports import MODEL_FILE, REPORT_FILE
from flowstudio.jobs.inputs import Inputs
from flowstudio.jobs.models import Activity
from flowstudio.jobs.watcher import Watcher
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.folders.writing import write_files
from flowstudio.projects.trained.applying import Application
from flowstudio.projects.trained.routing import routes_of
from flowstudio.projects.trained.teaching import Teaching
from flowstudio.projects.version_writing import WrittenParts
from flowstudio.recipes.forecasts import dataset_and_model

SCORED_PERCENT = 80


def train(
    facts: StoredFacts, flow: Flow, activity: Activity, inputs: Inputs, watcher: Watcher
) -> WrittenParts:
    project, recipe, control = facts.project, flow.recipes[activity.recipe], watcher.control
    teaching = Teaching.of(
        project,
        Reach(flow, facts, lambda item: False),
        recipe,
        activity.partition,
        activity.reads,
        inputs.query,
    )
    watcher.stage(watcher.percent, max(watcher.percent, 10))
    with open_cursor(project.sandbox, flow.settings.timezone) as cursor, control.watching(cursor):
        examples, outline = teaching.prepared(cursor)
    watcher.log(f"Training on {outline.rows.train:,} rows, and testing on {outline.rows.test:,}")
    watcher.stage(watcher.percent, 98)
    predictor, report = training.train(teaching.lesson, examples, outline, control, watcher.log)
    for warning in report.warnings:
        watcher.log(warning, "warning")
    [item] = flow.outputs(recipe)
    with tempfile.TemporaryDirectory(dir=project.sandbox.spill) as scratch:
        paths = {name: Path(scratch, name) for name in (MODEL_FILE, REPORT_FILE)}
        files.save(predictor, paths[MODEL_FILE])
        paths[REPORT_FILE].write_text(report.model_dump_json(), encoding="utf-8")
        written = write_files(project, item, activity.partition, paths, control.check)
    watcher.log(f"Wrote a new version of {item.name}")
    return written


@contextmanager
def applied(
    facts: StoredFacts, flow: Flow, activity: Activity, inputs: Inputs, watcher: Watcher
) -> Iterator[tuple[DuckDBPyConnection, dict[str, Compiled]]]:
    """By output: its rows, for that cursor to read."""
    recipe, told = flow.recipes[activity.recipe], set()

    def warn(text: str) -> None:
        if text not in told:
            told.add(text)
            watcher.log(text, "warning")

    dataset, model = dataset_and_model(flow, recipe)
    parts = [
        (each.model, inputs.query(dataset, each.partitions))
        for each in routes_of(flow, recipe, activity.reads)
    ]
    watcher.log(f"Applying {model.name} to {dataset.name}")
    watcher.stage(watcher.percent, SCORED_PERCENT)
    with (
        open_cursor(facts.project.sandbox, flow.settings.timezone) as cursor,
        watcher.control.watching(cursor),
        Application(facts, flow, recipe, warn).outputs(cursor, watcher.control, parts) as outputs,
    ):
        yield cursor, dict(zip(recipe.outputs, outputs, strict=True))
