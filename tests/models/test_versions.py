import io
import json
import zipfile

import pytest
from django.core.management import call_command

from flowstudio.projects.flows import load
from flowstudio.projects.folders.writing import write_files
from flowstudio.projects.versions import publish
from tests.models.conftest import fruit


def built(job):
    return [each["recipe_name"] for each in job["activities"] if each["state"] == "done"]


def test_recursive_builds_leave_a_model_alone_and_a_target_retrains_it(lab, studio):
    lab.train()
    studio.build("scored")
    assert lab.column() == fruit()["kind"]
    lab.write("known", fruit(90, seed=1))
    studio.build("scored", mode="upstream-all")
    studio.build()
    assert len(lab.versions()) == 1
    assert studio.outdated() == {"model": "source_changed"}

    studio.build("model")
    assert [(v["number"], v["active"]) for v in lab.versions()] == [(2, True), (1, False)]
    assert studio.outdated() == {"scored": "input_changed", "quality": "input_changed"}


def test_a_chosen_version_outdates_the_scores_and_survives_normal_rebuilds(lab, studio):
    lab.train(features={"only": ["noise"]})
    lab.retrain()
    studio.update("model", rebuild="normal")
    studio.build()
    new, old = lab.versions()
    lab.activate(old)
    assert studio.outdated() == {"scored": "input_changed", "quality": "input_changed"}
    studio.build("scored")
    assert [each["active"] for each in lab.versions()] == [False, True]
    assert lab.column() != fruit()["kind"]

    studio.post(f"items/model/versions/{new['id']}/restore/", status=204)
    assert studio.outdated() == {"scored": "input_changed"}
    lab.write("known", fruit(90))
    studio.build("scored")
    assert [each["active"] for each in lab.versions()] == [True, False, False]


def test_only_an_identical_retraining_outdates_nothing(lab, studio):
    lab.train(
        fruit(30),
        algorithms=["gradient_boosting"],
        features={"without": ["noise"]},
        target="weight",
    )
    studio.build("scored")
    studio.build("model", mode="only")
    assert len(lab.versions()) == 2
    assert "scored" not in studio.outdated()
    lab.retrain(target="weight", seed=2)
    assert studio.outdated()["scored"] == "input_changed"


def test_the_verb_lists_and_activates(lab):
    lab.train()
    lab.retrain(seed=2)
    call_command("models", "shop", "model", activate=1, stdout=(out := io.StringIO()))
    second, first = out.getvalue().splitlines()
    assert first.split()[:2] == ["1", "active"]
    assert "active" not in second
    assert second.endswith("linear, accuracy 1 (baseline 0.3333)")


def test_a_duplicate_scores_with_the_active_version(lab, studio):
    lab.train()
    lab.retrain(features={"only": ["noise"]})
    lab.activate(lab.versions()[1])
    studio.post("duplicate/", {"key": "copy", "name": "Copy"}, 201)
    job = studio.post("/projects/copy/jobs/", {"targets": ["scored"]}, 201)
    studio.broker.drain()
    assert studio.get(f"/projects/copy/jobs/{job['id']}/")["state"] == "done"
    rows = studio.get("/projects/copy/items/scored/rows/", limit=100)["rows"]
    assert [row[4] for row in rows] == fruit()["kind"]


def replace_files(studio, change):
    """As a foreign archive could."""
    project = studio.project
    item, version = load(project).flow.find_item("model"), project.versions.latest("pk")
    files = {
        path: (project.store.versions / file).read_bytes() for path, *_, file in version.entries
    }
    change(files)
    for name, data in files.items():
        (studio.folder / name).write_bytes(data)
    [new] = write_files(project, item, "", {name: studio.folder / name for name in files}).new
    publish(project, item, new, None)


def holding(make):
    def change(files):
        import skops.io

        files["model.skops"] = skops.io.dumps({"encoding": "{}", "estimator": make()})

    return change


def from_another_release(files):
    report = json.loads(files["report.json"]) | {"scikit_learn": "0.24.1"}
    files.update({"report.json": json.dumps(report).encode(), "model.skops": b"other"})


def with_a_damaged_tree(files):
    import numpy as np

    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(files["model.skops"])) as old,
        zipfile.ZipFile(result, "w") as new,
    ):
        for name in old.namelist():
            data = old.read(name)
            if name.endswith(".npy") and (nodes := np.load(io.BytesIO(data))).dtype.names:
                nodes["left"] = 10**9
                np.save(buffer := io.BytesIO(), nodes)
                data = buffer.getvalue()
            new.writestr(name, data)
    files["model.skops"] = result.getvalue()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda files: files.pop("report.json"), 'is no trained model: it has no "report.json"'),
        (holding(lambda: fruit), "holds objects that are not safe to load. Retrain it."),
        (from_another_release, "was trained with scikit-learn 0.24.1, and"),
        (with_a_damaged_tree, "is no trained model: its file cannot be read. Retrain it."),
    ],
)
def test_a_foreign_file_is_not_used(lab, studio, change, said):
    algorithm = "gradient_boosting" if change is with_a_damaged_tree else "linear"
    lab.train(fruit(12), algorithms=[algorithm], target="weight")
    replace_files(studio, change)
    assert said in lab.failure("scored")


def test_a_version_that_is_no_model_is_listed_and_cannot_be_activated(lab, studio):
    lab.train()
    replace_files(studio, lambda files: files.update({"report.json": b"[]"}))
    foreign, trained = lab.versions()
    assert (foreign["summary"], trained["problem"]) == (None, None)
    lab.activate(trained)
    assert lab.activate(foreign, 422)["message"] == foreign["problem"]
    assert "its report cannot be read" in foreign["problem"]
