"""A train recipe's rows, for a build or a preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from duckdb import DuckDBPyConnection

from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.planning.facts import Reads
from flowstudio.core.planning.reach import Reach
from flowstudio.core.quoting import quote_name
from flowstudio.engines.inference import context_in
from flowstudio.engines.learning.examples import Examples, RowSet, gather
from flowstudio.engines.learning.outlining import outline_of
from flowstudio.engines.learning.reports import TrainingOutline
from flowstudio.projects.models import Project
from flowstudio.projects.trained.routing import held_out
from flowstudio.recipes import settings_of
from flowstudio.recipes.train import Lesson, TrainSettings


@dataclass(frozen=True)
class Teaching:
    lesson: Lesson
    sets: list[RowSet]
    test_set: Literal["split", "dataset", "partitions"]

    @classmethod
    def of(
        cls,
        project: Project,
        reach: Reach,
        recipe: Recipe,
        partition: str,
        reads: Reads,
        read: Callable[[Item, Sequence[str]], str],
    ) -> Self:
        """`read` gives a query for some partitions of an input."""
        flow, settings = reach.flow, settings_of(recipe)
        assert isinstance(settings, TrainSettings)
        context = context_in(project.sandbox, flow, recipe, partition)
        queries, items = settings.queries(context), [flow.items[e.item] for e in recipe.inputs]
        parts = [(t, item, reads[item.id]) for t, item in zip(context.tables, items, strict=True)]
        if spec := settings.test_partitions.strip():
            [(table, item, all_read)] = parts
            parts = [(table, item, p) for p in held_out(item, all_read, spec, context, reach.clock)]
        sets = []
        for (table, item, partitions), query in zip(parts, queries, strict=True):
            whole = read(item, partitions)
            sampled = f"WITH {quote_name(table.name)} AS ({whole}) SELECT * FROM ({query})"
            sets.append(RowSet(whole, sampled, table.columns))
        lesson = settings.lesson(context)
        return cls(lesson, sets, "partitions" if spec else "dataset" if sets[1:] else "split")

    def prepared(self, cursor: DuckDBPyConnection) -> tuple[Examples, TrainingOutline]:
        examples = gather(cursor, self.lesson, self.sets)
        outline = outline_of(self.lesson, examples, self.test_set)
        if self.sets[1:] and self.sets[0].whole == self.sets[1].whole:
            said = "The test set is the training set, so the metrics are too good to be true."
            outline = outline.but(warnings=[said, *outline.warnings])
        return examples, outline
