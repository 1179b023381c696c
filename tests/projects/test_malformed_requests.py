import json

import pytest

ODD = (
    *(None, True, -1, 10**30, 1e308, "", "a\0b", "\ud800", "x" * 300),
    *([], [[]], {}, {"\0": 1}, {"\udfff": 1}),
)


def mutations(value):
    """The value with each of its parts in turn replaced by something odd."""
    yield from ODD
    if isinstance(value, dict):
        for key, part in value.items():
            yield from ({**value, key: each} for each in mutations(part))
    elif isinstance(value, list):
        yield from ([each, *value[1:]] for each in mutations(value[0]))


def bodies(shop):
    path = str(shop.folder / "orders.csv")
    source = {"type": "files", "path": path, "marker": path, "header_row": 1, "skip_footer": 0}
    source |= {"separator": ",", "encoding": "utf-8"}
    node = {"kind": "dataset", "id": "n", "name": "n", "tags": ["t"], "position": {"x": 0, "y": 0}}
    node["schema"] = [{"name": "id", "type": "integer"}]
    draft = {"inputs": [{"item": shop.id("orders"), "alias": "orders"}], "type": "filter"}
    settings = {"timezone": "UTC", "variables": {"floor": 1}, "description": "d"}

    def change(*operations):
        return "changes/", {"operations": [*operations], "summary": "s", "base_revision": 1}

    return {
        "project": ("/projects/", {"key": "new", "name": "New", **settings}),
        "token": ("/tokens/", {"name": "Token"}),
        "add": change({"op": "add", "node": node}, {"op": "remove", "id": "n"}),
        "settings": ("changes/", {"operations": [{"op": "update_project", "fields": settings}]}),
        "source": ("source-preview/", {"source": source, "item": "orders"}),
        "filter": (
            "recipe-preview/",
            {**draft, "settings": {"conditions": [{"column": "id", "value": 1}]}},
        ),
        "sql": ("recipe-preview/", {**draft, "type": "sql", "settings": {"query": "select 1"}}),
        "plan": ("plan/", {"targets": ["big"], "zone": None, "mode": "upstream"}),
        "propagate": ("propagations/", {"node": "copy", "options": {"partitions": "*"}}),
    }


@pytest.mark.parametrize(
    "name", ["project", "token", "add", "settings", "source", "filter", "sql", "plan", "propagate"]
)
def test_no_odd_value_crashes_a_route(shop, name):
    path, body = bodies(shop)[name]
    for index, each in enumerate([body, *mutations(body)]):
        response = shop.client.post(shop.url(path), json.dumps(each), "application/json")
        assert response.status_code < (500 if index else 300), each
        assert response.status_code < 300 or response.json()["message"], each
    assert shop.id("big") in shop.get("states/")["states"]


@pytest.mark.parametrize(
    "text",
    [
        *(b"", b"{", b"\xff\xfe", b'{"name": NaN}', b'{"name": 1e999}'),
        pytest.param(b"[" * 100_000 + b"]" * 100_000, id="deep"),
        pytest.param(b'{"name": ' + b"9" * 5000 + b"}", id="long number"),
    ],
)
def test_a_body_that_is_not_json_is_refused(studio, text):
    response = studio.client.post(studio.url("/tokens/"), text, "application/json")
    assert response.status_code == 400
    assert response.json().keys() == {"code", "message", "node", "field", "line", "remedy"}


def test_conditions_nested_without_bound_are_refused(shop):
    settings = {"column": "id", "value": 1}
    for depth in range(1, 100):
        settings = {"conditions": [settings]}
        if depth in (25, 99):
            status = 200 if depth == 25 else 400
            shop.update("compute_copy", type="filter", settings=settings, status=status)
    shop.build("copy")
    assert shop.rows("copy") == [["1", "Oslo", "5"]]


def test_an_error_names_the_field_as_the_body_spells_it(shop):
    node = {"kind": "dataset", "id": "n", "name": "n", "source": {"type": "files", "path": ""}}
    error = shop.change({"op": "add", "node": node}, status=400)
    assert error["field"] == "operations.0.node.source.path"
    assert shop.update("big", description="a\0b", status=400)["message"] == (
        "operations.0.fields.description: cannot contain a NUL character."
    )


@pytest.mark.parametrize("zone", ["Europe", "localtime", "posix/UTC", "../UTC"])
def test_a_time_zone_that_the_engine_does_not_know_is_refused(shop, zone):
    assert shop.configure(timezone=zone, status=400)["field"] == "timezone"


def test_odd_addresses_are_refused(shop):
    huge = 10**30
    for path in (
        *("/projects/a%00b/", "/projects/%FF/flow/", "items/a%00b/rows/", "/nothing/"),
        *(f"jobs/{huge}/", f"jobs/{shop.start('big')['id']}/activities/{huge}/log/"),
    ):
        assert shop.get(path, 404)["code"] == "not_found"
    shop.delete(f"/tokens/{huge}/", 404)
    for query in ({"limit": -1}, {"offset": huge}, {"version": huge}, {"sort": "\0"}, {"x": 1}):
        assert shop.get("items/orders/rows/", 400, **query)["field"] == next(iter(query))
