"""Flows far deeper than Python's stack, and edits that leave the rest of a Flow as it is."""

import gc
import weakref

from flowstudio.core.derived import Derived
from flowstudio.core.nodes import Position
from flowstudio.engines import inference
from flowstudio.projects.flowfile.applying import apply_file
from flowstudio.projects.flowfile.document import FlowFile
from flowstudio.projects.flows import load

DEPTH = 5000


def test_a_chain_5000_deep_applies_plans_and_has_states(studio):
    studio.write("first.csv", "n\n1\n")
    datasets = {f"d{n}": {} for n in range(DEPTH + 1)}
    datasets["d0"] = {"source": {"type": "files", "path": "first.csv"}}
    recipes = {
        f"r{n}": {
            "type": "sync",
            "inputs": [{"item": f"d{n - 1}", "as": "before"}],
            "outputs": [f"d{n}"],
        }
        for n in range(1, DEPTH + 1)
    }
    file = {"format": 1, "key": "shop", "datasets": datasets, "recipes": recipes}
    apply_file(FlowFile.model_validate(file), studio.folder, "Apply")
    studio.join()

    plan = studio.post("plan/?offset=4999", {"targets": [f"d{DEPTH}"]})
    assert (plan["total"], plan["problems"]) == (DEPTH, [])
    assert [each["outputs"] for each in plan["activities"]] == [[f"d{DEPTH}"]]
    states = [each["state"] for each in studio.get("states/")["states"].values()]
    assert states.count("never_built") == states.count("ok") == DEPTH


def test_an_edit_reloads_and_infers_only_what_it_touches(shop, monkeypatch):
    shop.get("states/")
    before, compiled = load(shop.project).flow, []
    compile_anew = inference._compile_recipe

    def spy(sandbox, flow, recipe, partition):
        compiled.append(recipe.name)
        return compile_anew(sandbox, flow, recipe, partition)

    monkeypatch.setattr(inference, "_compile_recipe", spy)
    shop.update("compute_big", settings={"query": "select city, amount from orders"})

    assert "removes" in shop.state("big")["schema_difference"]
    assert set(compiled) == {"compute_big"}
    after = load(shop.project).flow
    reloaded = [each.name for key, each in after.nodes.items() if each is not before.nodes[key]]
    assert reloaded == ["compute_big"]


def test_an_answer_lasts_as_long_as_its_node_and_its_grounds():
    derived, node, ground = Derived(), Position(x=0, y=0), Position(x=1, y=1)
    first = derived.of(node, set, [ground])
    assert derived.of(node, set, [ground]) is first

    second = weakref.ref(derived.of(node, set, [ground.but()]))
    assert second() is not None and second() is not first
    del node
    gc.collect()
    assert second() is None
