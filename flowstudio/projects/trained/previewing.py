"""What a train recipe would learn from, and what a model makes of the first rows."""

from functools import partial

from flowstudio.core.nodes import Recipe
from flowstudio.core.planning.reach import Reach
from flowstudio.engines.learning.reports import TrainingOutline
from flowstudio.engines.notes import ask
from flowstudio.engines.queries import text_rows
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.previews import ROWS, Inputs, trying
from flowstudio.projects.trained.routing import routes_of
from flowstudio.recipes.forecasts import dataset_and_model

_EVALUATED_ROWS = 10_000
_MODELS = 4


def training_outline(
    facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str
) -> tuple[TrainingOutline, list[str]]:
    """And warnings about the inputs. All rows are read: the first ones may be of one class."""
    from flowstudio.projects.trained.teaching import Teaching

    inputs, reads = Inputs(facts, reach), reach.reads(recipe, [partition])[partition]
    teaching = Teaching.of(
        facts.project, reach, recipe, partition, reads, partial(inputs.query, sample=False, depth=0)
    )
    with trying(facts, reach, {}) as (cursor, _):
        return teaching.prepared(cursor)[1], [*dict.fromkeys(inputs.warnings)]


def first_predictions(
    facts: StoredFacts, reach: Reach, recipe: Recipe, partition: str, output: int
) -> tuple[list[list[str | None]], bool, list[str]]:
    """An output's rows, whether they rest on only some of the input, and warnings."""
    flow, reads = reach.flow, reach.reads(recipe, [partition])[partition]
    dataset, model = dataset_and_model(flow, recipe)
    if not (trained := facts.current(model).keys()) >= {*reads[model.id]} or not trained:
        return [], False, [f"{model.name} is not trained yet. Build it to see its predictions."]
    from flowstudio.projects.trained.applying import Application

    inputs, routes = Inputs(facts, reach), routes_of(flow, recipe, reads)
    limit = _EVALUATED_ROWS if recipe.type == "evaluate" else ROWS
    queries = [(r.model, inputs.query(dataset, r.partitions, True, 0)) for r in routes[:_MODELS]]
    parts = [(each, f"SELECT * FROM ({query}) LIMIT {limit}") for each, query in queries]
    application = Application(facts, flow, recipe, inputs.warnings.append)
    with (
        trying(facts, reach, {}) as (cursor, control),
        application.outputs(cursor, control, parts) as outputs,
    ):
        rows = text_rows(cursor, outputs[output].query, ROWS)
        counts = (ask(cursor, f"SELECT count(*) FROM ({query})")[0][0] for _, query in parts)
        cut = inputs.sampled or len(routes) > _MODELS or (limit > ROWS and limit in counts)
    return rows, cut, [*dict.fromkeys(inputs.warnings)]
