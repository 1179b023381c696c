import pytest

from tests.models.conftest import figures, fruit

BY_COUNTRY = {"dimensions": [{"name": "country"}]}
KINDS = {"DE": [kind.upper() for kind in fruit()["kind"]], "FR": fruit()["kind"]}


@pytest.fixture
def flow(lab):
    """The same rows are of other classes in each country."""
    for country, kinds in KINDS.items():
        lab.write(f"by/{country}/rows", fruit() | {"kind": kinds})
    flow = lab.flow(features={"only": ["weight", "colour"]})
    source = {"type": "files", "path": "by", "pattern": "%{country}/*"}
    flow["datasets"]["known"] = flow["datasets"]["new"] = {
        "source": source,
        "partitioning": BY_COUNTRY,
    }
    return flow


def test_one_model_for_each_partition_scores_its_own(lab, studio, flow):
    flow["models"]["model"] = flow["datasets"]["scored"] = {"partitioning": BY_COUNTRY}
    lab.apply(flow)
    assert len(studio.build("model", partitions="DE,FR")["activities"]) == 2
    studio.build("scored", partitions="DE,FR")
    assert lab.column() == KINDS["DE"] + KINDS["FR"]
    studio.update("learn", settings=flow["recipes"]["learn"]["settings"] | {"seed": 2})
    studio.build("model", partitions="FR")
    assert [each["number"] for each in lab.versions(partition="FR")] == [2, 1]
    first, second = lab.versions(active=True)
    assert first["partition"] < second["partition"]
    [again] = studio.build("scored", partitions="DE,FR")["activities"]
    assert again["partition"] == "FR"


def test_one_activity_routes_each_partition_and_never_borrows_a_model(lab, studio, flow):
    flow["models"]["model"] = {"partitioning": BY_COUNTRY}
    lab.apply(flow)
    studio.build("model", partitions="FR")
    assert lab.failure("scored").startswith("No model scores DE of new")
    studio.build("model", partitions="DE")
    studio.build("scored", "quality")
    assert lab.column() == KINDS["DE"] + KINDS["FR"]
    assert lab.column("value", "quality")[:4] == [1, 1, 1, 1]


def test_rows_without_the_dimension_need_a_chosen_model(lab, studio, flow):
    flow["models"]["model"] = {"partitioning": BY_COUNTRY}
    flow["datasets"]["new"] = {"source": {"type": "files", "path": "new.parquet"}}
    lab.apply(flow)
    studio.build("model", partitions="DE,FR")
    assert "Partition new by country too, or choose one model" in lab.failure("scored")
    chosen = {"country": {"function": "values", "values": "DE"}}
    studio.update("predict", dependencies={studio.id("model"): chosen})
    studio.build("scored")
    assert lab.column() == KINDS["DE"]


def test_one_model_learns_all_partitions_or_is_tested_on_chosen_ones(lab, studio, flow):
    lab.apply(flow)
    studio.build("model")
    assert len(lab.report()["classes"]) == 6
    lab.retrain(test_partitions="DE", test_sample={"count": 30})
    report = lab.report()
    assert (report["test_set"], report["rows"]["train"], report["rows"]["test"]) == (
        "partitions",
        60,
        30,
    )
    assert [each["label"] for each in report["classes"]] == ["melon", "pear", "plum"]
    assert figures(report)["accuracy"] == (0, 0)
    problem = lab.preview("learn", settings={"target": "kind", "test_partitions": "*"})["problem"]
    assert problem["message"].startswith("The test partitions are all of those that it reads")
