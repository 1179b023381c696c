"""A model as a skops file. Files also come from archives, so none is taken on trust."""

import io
import json
import warnings
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import sklearn
import skops.io
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import Pipeline
from skops.io.exceptions import UntrustedTypesFoundException

from flowstudio.core.errors import DataError
from flowstudio.engines.learning.encoding import Encoding
from flowstudio.engines.learning.estimators import Predictor

_TRUSTED = [
    "functools.partial",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.utils.validation.check_array",
]
"""Beyond what skops trusts. Gradient boosting holds them."""
_BOOSTED = (HistGradientBoostingClassifier, HistGradientBoostingRegressor)
_SCHEMA = "schema.json"


def save(predictor: Predictor, target: Path) -> None:
    """skops names objects by their memory addresses. Numbered instead, equal models are equal."""
    held = {"encoding": predictor.encoding.model_dump_json(), "estimator": predictor.estimator}
    numbers: dict[int, int] = {}
    names: dict[str, str] = {}

    def renumbered(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("__loader__") == "JsonNode":  # Whether equal values are one object is chance.
            node.pop("__id__", None)
        elif "__id__" in node:
            node["__id__"] = numbers.setdefault(node["__id__"], len(numbers) + 1)
        if "__loader__" in node and (name := node.get("file")):
            node["file"] = names.setdefault(name, f"{len(names)}{Path(name).suffix}")
        return node

    with ZipFile(io.BytesIO(skops.io.dumps(held))) as dumped, ZipFile(target, "w") as file:
        schema = json.loads(dumped.read(_SCHEMA), object_hook=renumbered)
        file.writestr(ZipInfo(_SCHEMA), json.dumps(schema), ZIP_DEFLATED)
        for old, new in names.items():
            file.writestr(ZipInfo(new), dumped.read(old), ZIP_DEFLATED)


def load(path: Path, name: str, release: str) -> Predictor:
    """`release` is the one of scikit-learn that trained it. Raises `DataError`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            held = skops.io.load(path, trusted=_TRUSTED)
            predictor = Predictor(Encoding.model_validate_json(held["encoding"]), held["estimator"])
            _check(predictor)
    except Exception as error:
        if release != sklearn.__version__:
            problem = (
                f"was trained with scikit-learn {release}, and {sklearn.__version__}, which is "
                "installed here, cannot load it"
            )
        elif isinstance(error, UntrustedTypesFoundException):
            problem = "is no trained model: its file holds objects that are not safe to load"
        else:
            problem = "is no trained model: its file cannot be read"
        raise DataError(f"The active version of {name} {problem}. Retrain it.") from None
    return predictor


def _check(predictor: Predictor) -> None:
    estimator, encoding = predictor.estimator, predictor.encoding
    row = np.zeros((1, len(encoding.categorical)))
    if type(estimator) in _BOOSTED:
        _check_trees(estimator, estimator._preprocess_X(row, reset=False).shape[1])
    elif type(estimator) is not Pipeline or type(estimator[-1]) not in (LogisticRegression, Ridge):
        raise TypeError(type(estimator))
    shape = (1,) if encoding.task == "regression" else (1, len(encoding.classes))
    if predictor.predict(row).shape != shape or len(encoding.shares) != len(encoding.classes):
        raise ValueError(shape)


def _check_trees(model: Any, width: int) -> None:
    """scikit-learn follows a tree's indices unchecked, so a damaged one could end the process."""
    categorical = np.asarray(model._bin_mapper.is_categorical_, bool)
    for tree in (each for trees in model._predictors for each in trees):
        places = np.flatnonzero(tree.nodes["is_leaf"] == 0)
        forks = tree.nodes[places]
        children, features = np.array([forks["left"], forks["right"]]), forks["feature_idx"]
        by_category = forks[forks["is_categorical"] != 0]
        if not (
            len(tree.nodes)
            and len(categorical) == width
            and ((places < children) & (children < len(tree.nodes))).all()
            and ((features >= 0) & (features < width)).all()
            and categorical[by_category["feature_idx"]].all()
            and (by_category["bitset_idx"] < len(tree.raw_left_cat_bitsets)).all()
            and tree.raw_left_cat_bitsets.shape[1:] == (8,)
        ):
            raise ValueError("a tree points outside itself")
