import io
import os
import re
from datetime import UTC, datetime, time
from decimal import Decimal

import pyarrow as pa
import pytest
from django.core.management import call_command

from flowstudio.storage.scratch import scratch_folder
from tests.models.conftest import fruit, recipe


def schema(studio, name="scored"):
    return [(each["name"], each["type"]) for each in studio.nodes()[name]["schema"]]


def test_schemas_are_known_before_training_and_previews_follow(lab, studio):
    lab.set_up(score={"probabilities_column": "all"})
    added = [("prediction", "string"), ("probability", "float"), ("all", "map(string, float)")]
    assert schema(studio)[4:] == added
    assert [name for name, _ in schema(studio, "quality")] == [
        "metric",
        "value",
        "baseline",
        "rows",
    ]
    assert lab.preview("predict")["warnings"] == [
        "model is not trained yet. Build it to see its predictions."
    ]
    clash = lab.preview("predict", settings={"probability_column": "Weight"})["problem"]
    assert clash["field"] == "settings.probability_column"
    studio.build("model")
    assert [row[4] for row in lab.preview("predict")["rows"]] == fruit()["kind"]
    assert lab.preview("measure")["rows"][0] == ["accuracy", "1.0", str(1 / 3), "60"]
    assert not studio.stray_files()


def test_batches_keep_every_value_and_the_order(lab, studio, monkeypatch):
    monkeypatch.setattr("flowstudio.engines.learning.scoring.BATCH_ROWS", 700)
    new = fruit(5000, seed=1) | {
        "big": [2**63 - 1 - n for n in range(5000)],
        "exact": pa.array([Decimal("0.1") * n for n in range(5000)], pa.decimal128(38, 20)),
        "nested": [{"a": [n, None]} if n % 2 else None for n in range(5000)],
        "prediction_column": [b"\0\xff"] * 5000,
    }
    lab.train(new=new, score={"probabilities_column": "all"})
    studio.build("scored")
    scored = lab.table()
    assert scored.select([*new]).equals(lab.table("new"))
    assert scored["prediction"].to_pylist() == new["kind"]
    for row in scored.slice(4990).to_pylist():
        assert dict(row["all"])[row["prediction"]] == row["probability"]
        assert sum(dict(row["all"]).values()) == pytest.approx(1)


@pytest.mark.parametrize(
    "classes",
    [
        [10, -(2**63), 9],
        [True, False, False],
        ["", "'); --\n\"{${x}", "NULL"],
        [datetime(2024, n, 1, tzinfo=UTC) for n in (1, 2, 3)],
    ],
)
def test_classes_keep_their_type_under_any_column_names(lab, studio, classes):
    known = fruit()
    known = {
        'we"ight.%s': known["weight"],
        "target": known["colour"],
        "f0_0": [time(n % 2) for n in range(60)],
        "place'": classes * 20,
    }
    lab.train(known, target="place'", task="classification", max_rows=57)
    studio.build("scored", "quality")
    assert lab.column() == classes * 20
    assert schema(studio)[4][1] == schema(studio)[3][1]
    assert lab.column("value", "quality")[0] == 1


def test_an_unseen_category_and_a_changed_type_are_told(lab):
    new = {"colour": ["pink", "blue", None], "weight": ["9.5", "1.5", "9.5"], "noise": [0, 1, None]}
    lab.train(new=new)
    weight, noise, colour = lab.warnings("scored")
    assert weight.startswith('"weight" is of type string in new, but was float')
    assert noise.endswith("Its values are converted.")
    assert colour == 'Rows with a value of "colour" that the model has not seen: 1 of 3.'
    assert lab.column() == ["melon", "plum", "melon"]
    assert 'new lacks "kind", which the active version of model predicts' in lab.failure("quality")
    lab.write("new", new | {"weight": ["9.5", "heavy", None]})
    assert '"heavy" cannot be converted' in lab.failure("scored")


def test_the_active_version_decides_what_is_needed(lab, studio):
    lab.train(new={"weight": [9.5], "colour": ["green"]})
    assert 'new lacks "noise", which the active version of model' in lab.failure("scored")
    lab.retrain(features={"without": ["noise"]})
    studio.update("learn", settings={"target": "colour"})
    assert lab.warnings("scored") == [
        'The active version of model predicts "kind" by classification. Its recipe is now set to '
        '"colour" by classification.'
    ]
    studio.remove("learn")
    studio.build("scored", mode="only")
    assert lab.column() == ["melon"]


def test_a_version_of_another_task_fails_clearly(lab, studio):
    lab.train()
    studio.update("learn", settings={"target": "weight"})
    said = lab.failure("scored", update_schemas=True)
    assert "as string. The output is set up for regression, as float. Retrain it" in said


def test_evaluating_no_rows_unknown_classes_and_missing_targets(lab, studio):
    new = fruit(6) | {"kind": ["plum", "pear", "melon", "fig", None, "melon"]}
    flow = lab.flow(new=pa.table(new).slice(0, 0))
    flow["datasets"]["rows"] = {}
    flow["recipes"]["measure"]["outputs"].append("rows")
    lab.apply(flow)
    studio.build("model")
    studio.build("quality", "rows")
    assert (lab.column("value", "quality"), lab.column(name="rows")) == ([None] * 5, [])
    lab.write("new", new)
    assert "Rows of a class that the model has not learnt, which count as wrong: 1 of 5." in (
        lab.warnings("quality")
    )
    accuracy = lab.table("quality").to_pylist()[0]
    assert accuracy == {"metric": "accuracy", "value": 0.8, "baseline": 0.4, "rows": 5}
    assert lab.column(name="rows") == fruit(6)["kind"]


def test_scoring_removes_what_a_killed_worker_left_and_spares_a_live_one(lab, studio):
    lab.train()
    store = studio.project.store.versions
    with scratch_folder(store, "predictions-") as live:
        (dead := store / "predictions-dead").mkdir()
        (dead / "0.parquet").touch()
        for folder in (live, dead):
            os.utime(folder, (0, 0))
        studio.build("scored")
        assert [*store.glob("predictions-*")] == [live]
    assert not studio.stray_files()


def test_a_model_behind_code_is_trained_and_used_in_one_job(lab, studio):
    flow = lab.flow()
    code = "from flowstudio.sdk import inputs, outputs\n"
    code += "outputs['made'].write(inputs['known'].to_arrow())"
    flow["datasets"]["made"], flow["models"]["model"] = {}, {"rebuild": "normal"}
    flow["recipes"]["make"] = recipe("python", ["known"], ["made"], {"code": code})
    flow["recipes"]["learn"]["inputs"] = ["made"]
    lab.apply(flow)
    studio.build("scored")
    assert lab.column() == fruit()["kind"]


def test_the_command_line_says_whose_warning_it_is(lab):
    lab.train(new=fruit(6) | {"colour": ["red"] * 6})
    call_command("build", "shop", "scored", "quality", stderr=(said := io.StringIO()))
    whose = r'Warning: (scored|quality) and 1 more: Rows with a value of "colour"'
    assert len(re.findall(whose, said.getvalue())) == 1
