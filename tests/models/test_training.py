from datetime import date, timedelta
from math import inf, nan

import pyarrow as pa
import pytest

from tests.models.conftest import figures, fruit


def test_the_report_of_a_classifier(lab):
    report = lab.train(algorithms=["linear", "gradient_boosting"])
    assert [each["algorithm"] for each in report["algorithms"]] == ["linear", "gradient_boosting"]
    assert (report["task"], report["algorithm"]) == ("classification", "linear")
    assert (report["rows"]["train"], report["rows"]["test"], report["refitted"]) == (48, 12, False)
    assert figures(report)["accuracy"] == (1, pytest.approx(1 / 3))
    assert figures(report)["roc_auc"] == (1, 0.5)
    counts = [[4, 0, 0], [0, 4, 0], [0, 0, 4]]
    assert report["confusion"] == {"labels": ["melon", "pear", "plum"], "counts": counts}
    importance = {each["column"]["name"]: each["importance"] for each in report["features"]}
    assert importance["noise"] == 0 < min(importance["weight"], importance["colour"])


def test_boosting_wins_where_a_line_cannot(lab, studio):
    x = [n / 10 - 5 for n in range(100)]
    known = {"x": x, "kind": [1e12 + each**2 for each in x]}
    report = lab.train(known, algorithms=["linear", "gradient_boosting"], metric="mae", refit=True)
    assert (report["algorithm"], report["refitted"]) == ("gradient_boosting", True)
    assert figures(report)["r2"][0] > 0.9 > 0 >= figures(report)["r2"][1]
    assert len(report["residuals"]) == 20
    studio.build("scored")
    assert lab.table().column_names == ["x", "kind", "prediction"]
    assert lab.column()[50] - 1e12 == pytest.approx(0, abs=1)


def test_awkward_features_are_used_or_left_out_with_a_reason(lab, studio):
    known = fruit(120)
    known["noise"][:4] = [inf, -inf, nan, None]
    known["kind"][-3:] = [None, None, "fig"]
    known |= {
        "id": [*range(120)],
        "code": [f"c{n}" for n in range(120)],
        "empty": pa.nulls(120, pa.float64()),
        "same": ["a"] * 120,
        "tags": [[1]] * 120,
        "day": [date(2024, 1, 1) + timedelta(n // 3) for n in range(120)],
        "label": [kind and kind.upper() for kind in known["kind"]],
    }
    report = lab.train(known)
    used = {each["column"]["name"]: each["treatment"] for each in report["features"]}
    assert used == dict.fromkeys(["weight", "noise", "id"], "number") | {
        "colour": "category",
        "day": "date",
        "label": "category",
    }
    assert [each["name"] for each in report["unused"]] == ["tags", "code", "empty", "same"]
    assert report["rows"]["without_target"] == 2
    assert {"label": "fig", "rows": 1} in report["classes"]
    said = " ".join(report["warnings"])
    assert '"id" looks like an id' in said
    assert 'not tested: "fig"' in said
    assert said.count("alone predicts") == said.count('"label" alone predicts') == 1
    studio.build("scored")
    assert lab.column()[:117] == known["kind"][:117]


@pytest.mark.parametrize(
    ("known", "said"),
    [
        (fruit() | {"kind": ["plum"] * 60}, '"kind" is plum in every row'),
        (fruit(9), "Training needs at least 10 rows, and has 9."),
        ({"x": pa.array([], "int64"), "kind": pa.array([], "string")}, "and has 0."),
        (fruit(101) | {"kind": [f"k{n}" for n in range(101)]}, "has 101 different values"),
        ({"x": [1] * 60, "kind": fruit()["kind"]}, 'No feature is of use. "x" is left out.'),
    ],
)
def test_what_cannot_be_learnt_fails_clearly(lab, known, said):
    lab.set_up(known)
    assert said in lab.failure("model")
    assert said in lab.preview("learn")["problem"]["message"]


def test_every_row_is_accounted_for(lab):
    known = fruit(200)
    known["noise"][:20], known["kind"][20:30] = [None] * 20, [None] * 10
    flow = lab.flow(
        known, sample={"method": "first", "count": "${n}"}, max_rows=90, missing="drop_rows"
    )
    lab.apply(flow | {"variables": {"n": 150}})
    outline = lab.preview("learn")["training"]
    rows = outline["rows"]
    assert rows.pop("train") + rows.pop("test") == 90
    assert rows == {"read": 200, "sampled_out": 80, "without_target": 10, "incomplete": 20}
    assert outline["warnings"][0].startswith("The input has 120 usable rows. A random 90 of")


def test_a_second_input_is_the_test_set_and_teaches_nothing(lab, studio):
    new = fruit(30, seed=1) | {"colour": ["red"] * 30, "noise": [None] * 29 + [0.5]}
    flow = lab.flow(new=new)
    flow["recipes"]["learn"]["inputs"].append("new")
    lab.apply(flow)
    studio.build("model")
    report = lab.report()
    assert (report["test_set"], report["rows"]["train"], report["rows"]["test"]) == (
        "dataset",
        60,
        30,
    )
    assert [(f["missing"], f["categories"]) for f in report["features"][1:]] == [(0, 2), (0, None)]
    studio.build("quality")
    measured = {
        row["metric"]: (row["value"], row["baseline"]) for row in lab.table("quality").to_pylist()
    }
    assert measured == figures(report)
    twice = [{"item": studio.id("known"), "alias": alias} for alias in "ab"]
    [warning] = lab.preview("learn", inputs=twice)["training"]["warnings"]
    assert warning.startswith("The test set is the training set")


def test_settings_that_do_not_fit_are_told_at_their_field(lab):
    lab.set_up(fruit() | {"tags": [[1]] * 60})
    for settings, field in [
        ({"target": "knd"}, "target"),
        ({"target": "tags"}, "target"),
        ({"task": "regression"}, "task"),
        ({"metric": "rmse"}, "metric"),
        ({"algorithms": []}, "algorithms"),
        ({"test_ratio": "100%"}, "test_ratio"),
        ({"features": {"only": ["kind"]}}, "features"),
        ({"features": {"only": ["weight", "tags"]}}, "features.only.1"),
        ({"treatments": [{"column": "weight", "treatment": "date"}]}, "treatments.0.treatment"),
        ({"test_partitions": "FR"}, "test_partitions"),
    ]:
        problem = lab.preview("learn", settings={"target": "kind"} | settings)["problem"]
        assert problem["field"] == f"settings.{field}"
