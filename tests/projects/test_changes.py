import pytest

from flowstudio.projects import editing
from tests.studio import in_background


def new_copy(studio, of, name="again"):
    reads = [{"item": studio.id(of), "alias": of}]
    recipe = {"kind": "recipe", "id": f"r{name}", "name": f"compute_{name}", "type": "sync"}
    return (
        {"op": "add", "node": {"kind": "dataset", "id": f"d{name}", "name": name}},
        {"op": "add", "node": {**recipe, "inputs": reads, "outputs": [f"d{name}"]}},
    )


def test_projects_are_created_listed_and_deleted_with_their_files(shop):
    shop.post("/projects/", {"key": "empty", "name": "Empty"}, 201)
    assert shop.post("/projects/", {"key": "shop", "name": "Again"}, 400)["field"] == "key"
    listed = shop.get("/projects/")["projects"]
    assert [(each["key"], each["datasets"], each["recipes"]) for each in listed] == [
        ("empty", 0, 0),
        ("shop", 4, 3),
    ]
    shop.build()
    store = shop.project.store
    shop.delete("")
    assert not store.root.exists()
    assert shop.get("flow/", 404)["code"] == "not_found"


def test_a_new_dataset_takes_the_inferred_schema_in_the_same_change(shop, sent_events):
    flow = shop.change(*new_copy(shop, "totals"), summary="Copy totals")
    assert (flow["revision"], flow["undo"], flow["redo"]) == (2, "Copy totals", None)
    assert [(each["name"], each["type"]) for each in shop.nodes()["again"]["schema"]] == [
        ("city", "string"),
        ("total", "integer"),
    ]
    assert flow["edits"]["dagain"]["author"] == "ada"
    assert sent_events == [{"type": "flow", "revision": 2, "sequence": 2}]


def test_saving_without_a_change_makes_no_revision(shop):
    settings = {"keys": ["city"], "aggregates": [{"function": "sum", "column": "amount"}]}
    revision = shop.update("compute_totals", settings=settings)["revision"]
    assert shop.update("compute_totals", settings=settings)["revision"] == revision


def test_a_move_is_not_the_last_edit(shop):
    flow = shop.update("big", position={"x": 1, "y": 2})
    assert flow["edits"][shop.id("big")]["author"] is None


def test_a_refused_change_stores_none_of_its_operations(shop):
    before = shop.get("flow/")
    cycle = {"inputs": [{"item": shop.id("totals"), "alias": "orders"}]}
    update = {"op": "update", "id": shop.id("compute_big"), "fields": cycle}
    error = shop.change(*new_copy(shop, "big"), update, status=400)
    assert "cycle" in error["message"]
    assert shop.get("flow/") == before


def test_what_others_need_cannot_be_taken_away(shop):
    assert "reads orders" in shop.remove("orders", status=400)["message"]
    error = shop.configure(variables={}, status=400)
    assert error["node"] == shop.id("compute_big")
    assert "variable floor" in error["message"]


def test_sql_that_does_not_parse_is_refused_and_a_misfit_is_kept_as_broken(shop):
    error = shop.update("compute_big", settings={"query": "select *\nfrom from"}, status=400)
    assert (error["field"], error["line"]) == ("settings.query", 2)
    shop.update("compute_big", settings={"query": "select nope from orders"})
    assert shop.state("compute_big")["state"] == "broken"
    assert "nope" in shop.start("totals", status=400)["message"]


def test_a_declared_schema_never_changes_silently(shop):
    declared = shop.nodes()["big"]["schema"]
    shop.update("compute_big", settings={"query": "select *, 1 as one from orders"})
    assert shop.nodes()["big"]["schema"] == declared
    assert shop.state("big")["schema_difference"] == "adds one"


def test_a_stale_edit_is_refused_and_loses_nothing(shop):
    shop.colleague().update("big", description="Bob's")
    shop.update("big", tags=["later"])
    error = shop.update("big", description="Ada's", base_revision=1, status=409)
    assert error["node"] == shop.id("big")
    assert "bob changed the description of big" in error["message"]
    shop.remove("compute_totals", "totals", "compute_big", "big", base_revision=1, status=409)
    assert shop.nodes()["big"]["description"] == "Bob's"


def test_a_stale_edit_of_something_else_is_merged(shop):
    shop.colleague().update("big", description="Bob's", position={"x": 1, "y": 1})
    shop.update("big", name="large", position={"x": 2, "y": 2}, base_revision=1)
    node = shop.nodes()["large"]
    assert (node["description"], node["position"]) == ("Bob's", {"x": 2, "y": 2})


def test_stale_edits_of_settings_and_of_deleted_nodes(shop):
    rename = {"op": "update", "id": shop.id("copy"), "fields": {"name": "twin"}}
    shop.remove("copy", "compute_copy")
    shop.configure(variables={"floor": 1})
    assert "you deleted copy" in shop.change(rename, base_revision=1, status=409)["message"]
    assert shop.change(rename, status=404)["code"] == "not_found"
    shop.configure(variables={"floor": 2}, base_revision=1, status=409)
    shop.configure(name="Future", base_revision=99, status=400)
    assert shop.get("flow/")["settings"]["variables"] == {"floor": 1}


@pytest.mark.parametrize(("field", "status"), [("name", 200), ("description", 409)])
def test_a_change_that_is_overtaken_while_it_is_checked(shop, monkeypatch, field, status):
    bob, checked = shop.colleague(), editing.checked

    def overtaken(*arguments, **options):
        monkeypatch.setattr(editing, "checked", checked)
        with in_background(lambda: bob.update("big", description="Bob's")):
            return checked(*arguments, **options)

    key = shop.id("big")
    monkeypatch.setattr(editing, "checked", overtaken)
    shop.update("big", base_revision=1, status=status, **{field: "Ada"})
    [node] = [each for each in shop.nodes().values() if each["id"] == key]
    assert (node["name"], node["description"]) == ("Ada" if status == 200 else "big", "Bob's")


@pytest.mark.parametrize("value", [1e22, -1.5e16, "1e+22", 2.0, 2**63 - 1, True, "007", None])
def test_a_variable_is_stored_with_its_type(shop, value):
    stored = shop.configure(variables={"floor": 1, "x": value})["settings"]["variables"]["x"]
    assert (type(stored), stored) == (type(value), value)
