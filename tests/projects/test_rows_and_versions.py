from tests.studio import sql_flow


def retyped(studio, dataset, **types):
    studio.update(dataset, schema=[{"name": name, "type": kind} for name, kind in types.items()])


def test_pages_and_sorting_keep_the_order_among_ties(studio):
    query = 'select i, nullif(i % 3, 2) as "a ""b""" from range(300000) t(i)'
    studio.apply(sql_flow(t=query))
    studio.build()
    page = studio.get("items/t/rows/", offset=250_000, limit=2)
    assert (page["rows"], page["total"]) == ([["250000", "1"], ["250001", None]], 300_000)
    column = 'a "b"'
    assert studio.rows("t", sort=column, offset=99_999, limit=2) == [["299997", "0"], ["1", "1"]]
    assert studio.rows("t", sort=column, descending=True, limit=2) == [["1", "1"], ["4", "1"]]
    assert studio.rows("t", offset=2**62 - 1) == studio.rows("t", limit=0) == []
    assert studio.get("items/t/rows/", 400, sort="nope")["field"] == "sort"


def test_cells_are_exact_and_moments_are_in_the_projects_zone(studio):
    big = "12345678901234567890.123456789"
    query = f"select 9007199254740993 a, {big} b, 0.5::decimal(2,2) c, timestamptz '2024-07-01 12:00:00Z' d"  # noqa: E501
    studio.apply(sql_flow(t=query))
    studio.configure(timezone="Europe/Oslo")
    studio.build()
    [[a, b, c, d]] = studio.rows("t")
    assert (a, b, float(c), d) == ("9007199254740993", big, 0.5, "2024-07-01 14:00:00+02")


def test_what_has_no_rows_says_why(shop):
    assert shop.get("items/big/rows/", 422)["message"] == "big is not built. Build it first."
    assert "Its data is in big" in shop.get("items/compute_big/rows/", 404)["message"]
    assert 'Did you mean "totals"' in shop.get("items/total/rows/", 404)["message"]


def test_earlier_versions_can_be_viewed(shop):
    first = shop.build("big")
    shop.configure(variables={"floor": 25})
    shop.build("big")
    new, old = shop.get("items/big/versions/")["versions"]
    assert (new["rows"], old["rows"], old["job"], old["author"]) == (1, 2, first["id"], "ada")
    assert shop.state("big")["version"].items() <= new.items()
    assert len(shop.rows("big", version=old["id"])) == 2
    assert shop.export("big", "csv", version=old["id"]).count(b"\n") == 3
    shop.get("items/copy/rows/", 404, version=old["id"])
    assert shop.get("items/orders/versions/") == {"versions": [], "total": 0}


def test_a_cleared_dataset_counts_as_never_built(shop):
    shop.build()
    shop.post("items/big/clear/", status=204)
    assert shop.outdated() == {"big": "never_built", "totals": "input_changed"}
    shop.get("items/big/rows/", 422)
    shop.update("copy", rebuild="protected")
    for name in ("orders", "copy"):
        shop.post(f"items/{name}/clear/", status=400)
        assert len(shop.rows(name)) == 3


def test_a_stored_version_is_read_by_name_under_an_updated_schema(shop):
    shop.build("big")
    retyped(shop, "big", amount="float", new="date", id="string")
    page = shop.get("items/big/rows/")
    assert page["rows"] == [["20.0", None, "2"], ["30.0", None, "3"]]
    assert "lacks new" in page["warnings"][0]
    assert shop.outdated()["big"] == "settings_changed"


def test_stored_values_are_not_rounded_to_fit_an_updated_schema(studio):
    studio.apply(sql_flow(t="select 2.6::double as f, '007' as s, [1] as l"))
    studio.build()
    for column in ("f", "s", "l"):
        retyped(studio, "t", **{column: "integer"})
        assert "does not fit" in studio.get("items/t/rows/", 422)["message"]
        assert "does not fit" in studio.get("items/t/export/", 422)["message"]
