from django.core.management import call_command

from tests.models.conftest import fruit


def links(studio, dataset, column, way):
    def place(end):
        return end["dataset"] + (f".{end['column']}" if end["column"] else "")

    found = studio.get(f"items/{dataset}/lineage/", column=column)[way]
    return {(place(each["input"]), place(each["output"]), each["how"]) for each in found}


def test_lineage_leads_through_the_model(lab, studio):
    lab.set_up(features={"only": ["weight"]})
    assert links(studio, "scored", "prediction", "comes_from") == {
        ("new.weight", "scored.prediction", "computed"),
        ("model", "scored.prediction", "computed"),
        ("known.weight", "model", "computed"),
        ("known.kind", "model", "computed"),
    }
    assert ("model", "quality.value", "computed") in links(studio, "known", "kind", "used_by")
    assert links(studio, "known", "noise", "used_by") == set()
    assert links(studio, "new", "noise", "used_by") == {("new.noise", "scored.noise", "copied")}


def test_renames_follow_and_the_trained_version_still_scores(lab, studio):
    flow = lab.flow(features={"without": ["noise"]})
    flow["recipes"]["predict"]["inputs"] = ["known", "model"]
    lab.apply(flow)
    studio.build("model")
    renames = {"weight": "grams", "noise": "prediction", "kind": "sort"}
    lab.write("known", {renames.get(name, name): each for name, each in fruit().items()})
    call_command("propagate", "shop", "known", rename=[["known", *p] for p in renames.items()])
    nodes = studio.nodes()
    assert nodes["learn"]["settings"]["target"] == "sort"
    assert nodes["learn"]["settings"]["features"]["without"] == ["prediction"]
    assert lab.warnings("scored") == []
    assert lab.column("prediction_2") == fruit()["kind"]
    assert len(lab.versions()) == 1


def test_a_new_target_is_found_by_the_check_and_propagated(lab, studio):
    def findings():
        return [
            (each["node"], each["kind"]) for each in studio.post("consistency-check/")["findings"]
        ]

    lab.set_up()
    assert findings() == []
    studio.update("learn", settings={"target": "weight"})
    assert findings() == [("predict", "recipe_schema")]
    call_command("propagate", "shop", "learn")
    last = studio.nodes()["scored"]["schema"][-1]
    assert (last["name"], last["type"], findings()) == ("prediction", "float", [])
