"""What the Flow tells of a model's predictions, whether or not the model is trained."""

from flowstudio.core.errors import Broken, Unknown
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.schema import Schema
from flowstudio.recipes.base import Forecast, Table
from flowstudio.recipes.score import ModelUse
from flowstudio.recipes.train import TrainSettings, treatments_for


def dataset_and_model(flow: Flow, recipe: Recipe) -> tuple[Item, Item]:
    by_kind = {each.kind: each for each in flow.inputs(recipe)}
    if by_kind.keys() != {"dataset", "model"}:
        raise Broken("It reads one dataset and one model.", field="inputs")
    return by_kind["dataset"], by_kind["model"]


def trainers(flow: Flow, recipe: Recipe) -> list[Item | Recipe]:
    """The nodes beyond its own inputs that a recipe's schemas rest on."""
    models = (each for each in flow.inputs(recipe) if each.kind == "model")
    nodes: list[Item | Recipe] = []
    for model in models:
        if (parent := flow.parents.get(model.id)) and parent.type == "train":
            nodes += [*flow.inputs(parent), parent]
    return nodes


def forecast_of(flow: Flow, recipe: Recipe, use: ModelUse, train: TrainSettings | None) -> Forecast:
    """By the model's train recipe. If that cannot tell, the scored rows keep their schema."""
    dataset, model = dataset_and_model(flow, recipe)
    columns = dataset.columns or ()
    try:
        return _taught(flow, model, train, columns)
    except Broken:
        names = tuple(each.name for each in columns)
        if not (scored := flow.outputs(recipe)[use.scored_output :]):
            return Forecast("", "regression", "float", names)
        declared = {each.name: each.type for each in scored[0].columns or ()}
        if not (kind := declared.get(use.prediction_column)):
            raise
        likely = {use.probability_column, use.probabilities_column} & declared.keys()
        return Forecast("", "classification" if likely else "regression", kind, names)


def _taught(flow: Flow, model: Item, train: TrainSettings | None, columns: Schema) -> Forecast:
    if train is None:
        raise Broken(f"No train recipe builds {model.name}. Add one.", field="inputs")
    parent = flow.parents[model.id]
    source = flow.items[parent.inputs[0].item]
    if source.columns is None:
        problem = f"{model.name} learns from {source.name}, which has no schema yet."
        raise Unknown(problem, field="inputs")
    try:
        target, task = train.aim(Table(source.name, source.columns))
    except Broken:
        problem = f"What {model.name} predicts is not known. Mend the target of {parent.name}."
        raise Broken(problem, field="inputs") from None
    used = {c.name for c in source.columns if train.may_use(c.name) and treatments_for(c)}
    features = tuple(each.name for each in columns if each.name in used)
    return Forecast(target.name, task, "float" if task == "regression" else target.type, features)
