"""A score or evaluate recipe's outputs, for a build or a preview."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import sklearn
from duckdb import DuckDBPyConnection

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.partitions.specs import listed
from flowstudio.engines.control import Control
from flowstudio.engines.inference import Compiled, compile_recipe, context_in
from flowstudio.engines.learning import files
from flowstudio.engines.learning.encoding import Encoding
from flowstudio.engines.learning.estimators import Predictor
from flowstudio.engines.learning.matching import Matcher
from flowstudio.engines.learning.reports import MODEL_FILE
from flowstudio.engines.learning.scoring import Scoring
from flowstudio.engines.queries import empty_table, stacked, typed
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Version
from flowstudio.projects.trained.stored import file_of, report_of
from flowstudio.recipes import settings_of
from flowstudio.recipes.base import Context, Table, Task
from flowstudio.recipes.forecasts import dataset_and_model
from flowstudio.recipes.score import EvaluateSettings, ModelUse
from flowstudio.storage.scratch import scratch_folder

# A stored file never changes, and an editor asks for a preview at each key.
_load = lru_cache(maxsize=4)(files.load)


@dataclass
class Application:
    facts: StoredFacts
    flow: Flow
    recipe: Recipe
    warn: Callable[[str], None]

    @cached_property
    def _settings(self) -> ModelUse:
        settings = settings_of(self.recipe)
        assert isinstance(settings, ModelUse)
        return settings

    @cached_property
    def _context(self) -> Context:
        return context_in(self.facts.project.sandbox, self.flow, self.recipe)

    @cached_property
    def _model(self) -> Item:
        return dataset_and_model(self.flow, self.recipe)[1]

    @property
    def _keeps_rows(self) -> bool:
        return len(self.recipe.outputs) > self._settings.scored_output

    @contextmanager
    def outputs(
        self, cursor: DuckDBPyConnection, control: Control, parts: Sequence[tuple[str, str]]
    ) -> Iterator[list[Compiled]]:
        """`parts` has a model's partition, and a query for the rows that it scores."""
        # The one folder that the cursor may read.
        with scratch_folder(self.facts.project.store.versions, "predictions-") as scratch:
            yield self._outputs(cursor, control, scratch, parts)

    def _outputs(
        self,
        cursor: DuckDBPyConnection,
        control: Control,
        scratch: Path,
        parts: Sequence[tuple[str, str]],
    ) -> list[Compiled]:
        compiled = compile_recipe(self.facts.project.sandbox, self.flow, self.recipe)
        if isinstance(compiled, Broken):
            raise Broken(compiled.message)
        forecast, [table] = self._context.forecast, self._context.tables
        assert forecast
        added = self._settings.added(forecast) if self._keeps_rows else {}
        measures = isinstance(self._settings, EvaluateSettings)
        task = self._predictor(parts[0][0]).encoding.task if parts else forecast.task
        scoring = Scoring(cursor, control, scratch, task, added, measures)
        for partition, query in parts:
            predictor, matcher = self._predictor(partition), self._matcher(partition)
            self._check_target(predictor.encoding, matcher, task)
            scoring.add(predictor, matcher.values(cursor, query, predictor.encoding, measures))
        self._tell(scoring)
        queries = [scoring.metrics()] if measures else []
        if self._keeps_rows:
            rows = [query for _, query in parts] or [empty_table(table.columns)]
            queries.append(scoring.scored(stacked(rows)))
        return [
            Compiled(typed(query, each.schema), each.schema)
            for query, each in zip(queries, compiled, strict=True)
        ]

    def _name(self, partition: str) -> str:
        model = self._model
        return (
            f"{model.name} ({listed([partition], model.dimensions)})" if partition else model.name
        )

    def _predictor(self, partition: str) -> Predictor:
        project, model, name = self.facts.project, self._model, self._name(partition)
        if (current := self.facts.current(model).get(partition)) is None:
            raise DataError(f"{name} is not trained. Build it first.", node=model.id)
        version = Version.objects.get(pk=current.version)
        release = report_of(project, model, version).scikit_learn
        predictor = _load(file_of(project, model, version, MODEL_FILE), name, release)
        if release != sklearn.__version__:
            self.warn(
                f"{name} was trained with scikit-learn {release}, and {sklearn.__version__} is "
                "installed. Its predictions may differ until it is retrained."
            )
        return predictor

    def _matcher(self, partition: str) -> Matcher:
        dataset, learnt = dataset_and_model(self.flow, self.recipe)[0], None
        if parent := self.flow.parents.get(self._model.id):
            learnt = self.flow.inputs(parent)[0].columns if parent.type == "train" else None
        table = Table(dataset.name, dataset.columns or ())
        return Matcher(table, learnt or (), self._name(partition), self.warn)

    def _check_target(self, learnt: Encoding, matcher: Matcher, task: Task) -> None:
        forecast, target = self._context.forecast, learnt.target
        assert forecast
        kind = "float" if learnt.task == "regression" else target.type
        said = f'The active version of {matcher.model} predicts "{target.name}"'
        advice = "Retrain it, or activate another version."
        if learnt.task != task:
            raise DataError(f"{said} by {learnt.task}, unlike other partitions. {advice}")
        lacks_classes = (forecast.task, task) == ("classification", "regression")
        if self._keeps_rows and (kind != forecast.prediction_type or lacks_classes):
            raise DataError(
                f"{said} by {task}, as {kind}. The output is set up for {forecast.task}, as "
                f"{forecast.prediction_type}. {advice}"
            )
        names = (target.name, matcher.name_now(target))
        if forecast.target and (forecast.target not in names or forecast.task != task):
            now = f'"{forecast.target}" by {forecast.task}'
            self.warn(f"{said} by {task}. Its recipe is now set to {now}.")

    def _tell(self, scoring: Scoring) -> None:
        for counts, what in (
            (scoring.unseen, "that the model has not seen"),
            (scoring.rare, "that was rare or unseen in training"),
        ):
            for name, rows in counts.items():
                self.warn(f'Rows with a value of "{name}" {what}: {rows:,} of {scoring.rows:,}.')
        if scoring.unlearnt:
            self.warn(
                "Rows of a class that the model has not learnt, which count as wrong: "
                f"{scoring.unlearnt:,} of {scoring.measured:,}."
            )
        if scoring.measures and (lacking := scoring.rows - scoring.measured):
            self.warn(f"Rows that have no target, and are not measured: {lacking:,}.")
