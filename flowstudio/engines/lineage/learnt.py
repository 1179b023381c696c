"""Lineage through models. A model counts as one column, which all that it learns from makes."""

from dataclasses import replace

from flowstudio.core.lineage import MODEL, Derivation, InputColumn, Origins
from flowstudio.recipes.base import Context
from flowstudio.recipes.train import TrainSettings


def trained(settings: TrainSettings, context: Context) -> Derivation:
    lesson = settings.lesson(context)
    names = [lesson.target.name, *(column.name for column, _ in lesson.features)]
    origins: Origins = {InputColumn(t.name, n): "computed" for t in context.tables for n in names}
    samples = zip(context.tables, (settings.sample, settings.test_sample), strict=False)
    strata = (
        InputColumn(table.name, name)
        for table, sample in samples
        if sample and sample.method == "stratified"
        for name in sample.strata
    )
    inputs = frozenset(each.name for each in context.tables)
    return Derivation({MODEL: origins}, frozenset((each, "filter") for each in strata), inputs)


def with_model(made: Derivation, alias: str) -> Derivation:
    """Every column that is no copy also comes from the model."""
    model: Origins = {InputColumn(alias, MODEL): "computed"}
    columns = {
        name: origins if "copied" in origins.values() else {**origins, **model}
        for name, origins in made.columns.items()
    }
    return replace(made, columns=columns, inputs=made.inputs | {alias})
