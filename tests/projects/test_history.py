from tests.projects.test_changes import new_copy
from tests.python.conftest import IMPORTS


def last(shop):
    return shop.get("history/")["changes"][0]


def details(change):
    return {
        f"{node['action']} {node['name']}": [tuple(each.values()) for each in node["fields"]]
        for node in change["nodes"]
    }


def revert(shop, flow, status=200):
    return shop.post(f"history/{flow['revision']}/revert/", status=status)


def test_it_lists_who_changed_what_under_the_names_of_that_time(shop):
    shop.update("big", description="Large ones")
    shop.colleague().update("big", name="large")
    shop.configure(variables={"floor": 10.0, "unused": "1", "new": True})
    changes = shop.get("history/")["changes"]
    assert [(each["revision"], each["author"]) for each in changes] == [
        *((4, shop.user.username), (3, "bob"), (2, shop.user.username), (1, None))
    ]
    assert sorted(*details(changes[0]).values()) == [
        ("variables / floor", "10", "10.0"),
        ("variables / new", None, "true"),
        ("variables / unused", "1", '"1"'),
    ]
    assert details(changes[1]) == {"changed large": [("name", "big", "large")]}
    assert details(changes[2]) == {"changed big": [("description", None, "Large ones")]}
    assert ("inputs", None, "big") in details(changes[3])["added compute_totals"]
    assert shop.get("history/", offset=2, limit=1) == {"changes": changes[2:3], "total": 4}
    assert shop.get("history/", offset=9)["changes"] == []


def test_it_shows_only_the_lines_entries_and_columns_that_differ(shop):
    shop.update("compute_big", settings={"query": "select *\nfrom orders\nlimit 1"})
    shop.update("compute_big", settings={"query": "select *\nfrom orders\nlimit 2"})
    assert details(last(shop)) == {
        "changed compute_big": [("query / line 3", "limit 1", "limit 2")]
    }
    settings = shop.nodes()["compute_totals"]["settings"]
    settings["aggregates"].insert(0, {"function": "max", "column": "id", "name": "top"})
    shop.update("compute_totals", settings=settings)
    [(field, before, after)] = details(last(shop))["changed compute_totals"]
    assert (field, before, "function: max" in after) == ("aggregates / 1", None, True)
    shop.update("copy", schema=shop.nodes()["copy"]["schema"][::2])
    assert details(last(shop)) == {"changed copy": [("columns", "city (string)", None)]}
    key, amount = shop.nodes()["copy"]["schema"]
    shop.update("copy", schema=[key, amount | {"name": "net", "stored_as": "amount"}])
    assert details(last(shop)) == {"changed copy": [("renamed column", "amount", "net")]}
    shop.update("copy", position={"x": 1, "y": 2})
    assert (last(shop)["nodes"], last(shop)["moved"]) == ([], 1)


def test_a_rename_is_no_change_of_the_links_to_that_node(shop):
    renames = {"big": "large", "compute_big": "compute_large"}
    shop.change(
        *({"op": "update", "id": shop.id(k), "fields": {"name": v}} for k, v in renames.items())
    )
    assert details(last(shop)) == {f"changed {v}": [("name", k, v)] for k, v in renames.items()}


def test_a_schema_that_a_job_set_does_not_keep_its_recipe_from_being_reverted(shop):
    dataset, recipe = new_copy(shop, "big")
    code = IMPORTS + "outputs['again'].write(inputs['big'].to_arrow())"
    recipe["node"] |= {"type": "python", "settings": {"code": code}}
    added = shop.change(dataset, recipe)
    job = shop.build("again")
    assert last(shop)["job"] == job["id"]
    revert(shop, added)
    assert "again" not in shop.nodes()


def test_a_revert_keeps_later_work_and_can_be_undone(shop):
    change = shop.update("big", description="Ada's", position={"x": 1, "y": 1})
    shop.colleague().update("big", tags=["bob"], position={"x": 2, "y": 2})
    assert revert(shop, change)["undo"] == "Revert: Edit the Flow"
    big = shop.nodes()["big"]
    assert (big["description"], big["tags"], big["position"]["x"]) == ("", ["bob"], 2)
    assert "Nothing of it is left" in revert(shop, change, 409)["message"]
    shop.post("undo/")
    assert shop.nodes()["big"]["description"] == "Ada's"


def test_a_revert_that_would_overwrite_later_work_is_refused(shop):
    described = shop.update("big", description="Ada's")
    moved = shop.update("big", position={"x": 1, "y": 1})
    added = shop.change(*new_copy(shop, "big"))
    removed = shop.remove("copy", "compute_copy")
    shop.update("big", description="Later", position={"x": 2, "y": 2})
    shop.change(*new_copy(shop, "again", "more"))
    shop.update("totals", name="copy")
    before = shop.get("flow/")
    for change, reason in (
        (described, "changed the description of big"),
        (moved, "moved big"),
        (added, "reads again"),
        (removed, '"copy" is taken'),
    ):
        assert reason in revert(shop, change, 409)["message"]
    assert shop.get("flow/") == before


def test_reverting_a_delete_brings_the_data_back(shop):
    shop.build()
    removed = shop.remove("totals", "compute_totals")
    shop.update("copy", description="Later")
    revert(shop, removed)
    assert shop.rows("totals") == [["Oslo", "30"], ["Rome", "20"]]
    assert shop.outdated() == {}


def test_going_back_restores_nodes_variables_and_data_as_one_change(shop):
    shop.build()
    then = shop.nodes()
    shop.remove("totals", "compute_totals")
    shop.colleague().change(*new_copy(shop, "big"))
    shop.configure(variables={"floor": 0})
    now = shop.nodes()
    assert "meanwhile" in shop.post("history/1/restore/", {"base_revision": 3}, 409)["message"]
    flow = shop.post("history/1/restore/", {"base_revision": 4})
    assert (shop.nodes(), flow["settings"]["variables"]["floor"]) == (then, 10)
    assert (shop.rows("totals"), shop.outdated()) == ([["Oslo", "30"], ["Rome", "20"]], {})
    assert "already" in shop.post("history/1/restore/", status=400)["message"]
    shop.post("undo/")
    assert shop.nodes() == now
    assert shop.post("history/0/restore/")["items"] == []


def test_a_revision_that_does_not_exist_is_not_found(shop):
    for path in ("0/revert", "2/revert", "2/restore", f"{10**30}/revert", f"{10**30}/restore"):
        assert "has no revision" in shop.post(f"history/{path}/", status=404)["message"]
