import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

FAST = {"algorithms": ["linear"]}


def fruit(rows=60, seed=0):
    """Weight and colour tell the kind only together. Noise tells nothing."""
    chance = random.Random(seed)
    kinds = [("plum", "pear", "melon")[n % 3] for n in range(rows)]
    return {
        "weight": [(9 if kind == "melon" else 1) + chance.random() for kind in kinds],
        "colour": ["blue" if kind == "plum" else "green" for kind in kinds],
        "noise": [chance.random() for _ in kinds],
        "kind": kinds,
    }


class Lab:
    """`known` trains `model`, which scores `new` into `scored` and measures it into `quality`."""

    def __init__(self, studio):
        self.studio = studio

    def write(self, name, columns):
        (path := self.studio.folder / f"{name}.parquet").parent.mkdir(parents=True, exist_ok=True)
        pq.write_table(pa.table(columns), path)

    def flow(self, known=None, new=None, score=None, **settings):
        self.write("known", known := known or fruit())
        self.write("new", known if new is None else new)
        sources = {
            n: {"source": {"type": "files", "path": f"{n}.parquet"}} for n in ("known", "new")
        }
        return {
            "key": "shop",
            "datasets": {**sources, "scored": {}, "quality": {}},
            "models": {"model": {}},
            "recipes": {
                "learn": recipe(
                    "train", ["known"], ["model"], {"target": "kind", **FAST, **settings}
                ),
                "predict": recipe("score", ["new", "model"], ["scored"], score or {}),
                "measure": recipe("evaluate", ["model", "new"], ["quality"], {}),
            },
        }

    def apply(self, flow):
        self.studio.apply(yaml.safe_dump({"format": 1, **flow}))

    def set_up(self, *args, **settings):
        self.apply(self.flow(*args, **settings))

    def train(self, *args, **settings):
        self.set_up(*args, **settings)
        self.studio.build("model")
        return self.report()

    def retrain(self, **settings):
        self.studio.update("learn", settings={"target": "kind", **FAST, **settings})
        self.studio.build("model")

    def versions(self, **query):
        return self.studio.get("items/model/model-versions/", **query)["versions"]

    def report(self, **query):
        [active] = self.versions(active=True, **query)
        return self.studio.get(f"items/model/model-versions/{active['id']}/")["report"]

    def activate(self, version, status=204):
        return self.studio.post(f"items/model/model-versions/{version['id']}/activate/", {}, status)

    def table(self, name="scored"):
        return pq.read_table(pa.BufferReader(self.studio.export(name, "parquet")))

    def column(self, column="prediction", name="scored"):
        return self.table(name)[column].to_pylist()

    def warnings(self, target):
        """Of building it."""
        job = self.studio.build(target)
        log = self.studio.get(f"jobs/{job['id']}/activities/0/log/")["lines"]
        return [line["text"] for line in log if line["level"] == "warning"]

    def failure(self, target, **options):
        job = self.studio.build(target, ending="failed", **options)
        assert not self.studio.stray_files()
        return next(each["message"] for each in job["activities"] if each["state"] == "failed")

    def preview(self, name, **draft):
        node = self.studio.nodes()[name]
        fields = {key: node[key] for key in ("id", "type", "inputs", "settings", "dependencies")}
        return self.studio.post("recipe-preview/", fields | draft)


def recipe(kind, inputs, outputs, settings):
    return {"type": kind, "inputs": inputs, "outputs": outputs, "settings": settings}


def figures(report):
    return {each["metric"]: (each["value"], each["baseline"]) for each in report["metrics"]}


@pytest.fixture
def lab(studio):
    return Lab(studio)
