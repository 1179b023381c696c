import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from flowstudio.core.schema import renamed
from flowstudio.projects.flows import load
from tests.partitions.flows import D1, D2, by, files, flow, sql
from tests.studio import ORDERS, SHOP

COUNT = [{"function": "count"}]
PIVOT = {"keys": ["id"], "column": "city", "values": ["Oslo"], "aggregates": COUNT}


def found(studio, field="kind", **request):
    return {
        each["node"]: each[field] for each in studio.post("consistency-check/", request)["findings"]
    }


def recipe(kind, item, **settings):
    return {"recipe": {"type": kind, "inputs": [item], "settings": settings}}


def test_a_clean_flow_says_what_was_checked_and_stays_as_it_is(shop):
    revision = shop.project.revision
    report = shop.post("consistency-check/", {"slow": True})
    assert (report["findings"], report["datasets"], report["recipes"]) == ([], 1, 3)
    assert (shop.project.revision, shop.project.versions.count()) == (revision, 0)
    shop.build()
    report = shop.post("consistency-check/")
    assert (report["errors"], report["datasets"]) == (0, 4)


def test_each_step_of_a_new_column_is_found_where_it_stands(shop):
    shop.build()
    shop.write("orders.csv", "id,city,amount,note\n1,Oslo,50,a\n")
    assert found(shop, "message") == {
        "orders": 'orders.csv has the column "note", which the schema lacks.'
    }
    assert found(shop, data=False) == {}

    columns = [*shop.nodes()["orders"]["schema"], {"name": "note", "type": "string"}]
    shop.update("orders", schema=columns)
    assert found(shop) == {"compute_big": "recipe_schema", "compute_copy": "recipe_schema"}
    assert found(shop, recipes=False) == {}

    shop.update("big", schema=columns)
    shop.update("copy", schema=columns, rebuild="protected")
    assert found(shop, "fix") == {"big": "build", "copy": "open"}
    assert "adds note" in found(shop, "message")["big"]
    shop.update("copy", rebuild="normal")
    shop.build()
    assert found(shop) == {}


def test_stored_data_is_compared_through_a_rename(shop):
    shop.build()
    columns = renamed(load(shop.project).flow.find("copy").columns, {"city": "town"})
    shop.update("copy", schema=[each.plain() for each in columns])
    assert "renames city to town." in found(shop, "message")["copy"]


def test_one_partition_that_is_behind_is_named(studio):
    for day in (D1, D2):
        studio.write(f"days/{day}.csv", "x\n1\n")
    days = files("days", pattern="%Y-%M-%D.csv") | by("day")
    query = "select x from days where ${partition.day} is not null"
    studio.apply(flow(days=days, out=sql(query, "days") | by("day")))
    studio.build("out", partitions="*")
    assert found(studio) == {}
    studio.update("compute_out", settings={"query": query.replace("x", "x, 2 as y")})
    studio.build("out", partitions=D2, update_schemas=True)
    assert found(studio, "message")["out"].startswith(f"The partition {D1} was stored")

    studio.update("out", partitioning=by("region")["partitioning"])
    assert found(studio) == {"compute_out": "broken"}


def test_a_broken_recipe_gives_its_field(shop):
    shop.update("compute_totals", settings={"keys": ["town"], "aggregates": COUNT})
    [broken] = shop.post("consistency-check/")["findings"]
    assert (broken["kind"], broken["fix"], broken["field"]) == ("broken", "open", "settings.keys.0")
    assert (broken["node_id"], "town" in broken["message"]) == (shop.id("compute_totals"), True)


def test_run_time_schemas_and_what_waits_for_them_are_no_errors(studio):
    studio.write("orders.csv", ORDERS)
    studio.apply(
        flow(
            orders=files("orders.csv"),
            coded=recipe("python", "orders", code="pass"),
            wide=recipe("pivot", "orders", **PIVOT, recompute=True),
            last=sql("select * from coded", "coded"),
        )
    )
    assert found(studio) == {"compute_coded": "unchecked", "compute_wide": "unchecked"}
    assert found(studio, nodes=["last"]) == {"compute_last": "unchecked"}
    assert studio.post("consistency-check/")["errors"] == 0


def test_a_zone_or_a_selection_limits_it(shop):
    shop.apply(SHOP.replace("  copy:\n", "  copy: {zone: side}\n") + "zones: {side: {}}")
    shop.update("orders", schema=shop.nodes()["orders"]["schema"][1:])
    assert [*found(shop)] == ["orders", "compute_big", "compute_copy"]
    assert (
        [*found(shop, zone="side")] == [*found(shop, nodes=[shop.id("side")])] == ["compute_copy"]
    )
    assert [*found(shop, nodes=["big", shop.id("orders")])] == ["orders", "compute_big"]
    assert [*found(shop, nodes=["compute_totals"])] == []
    assert "Did you mean" in shop.post("consistency-check/", {"nodes": ["bigg"]}, 404)["message"]
    shop.post("consistency-check/", {"zone": "nowhere"}, 404)


@pytest.mark.parametrize(
    ("pivot", "field"),
    [
        (recipe("pivot", "copy", **PIVOT), "settings.values"),
        (recipe("prepare", "copy", steps=[{"type": "pivot", **PIVOT}]), "settings.steps.0.values"),
    ],
)
def test_the_slow_check_reads_a_pivots_values(studio, pivot, field):
    studio.write("orders.csv", ORDERS)
    studio.apply(flow(orders=files("orders.csv"), copy=recipe("sync", "orders"), wide=pivot))
    assert found(studio, slow=True) == {}
    studio.build("copy")
    assert found(studio) == {}
    [left_out] = studio.post("consistency-check/", {"slow": True})["findings"]
    assert (left_out["kind"], left_out["field"]) == ("recipe_schema", field)
    assert '"Rome"' in left_out["message"]
    studio.write("orders.csv", ORDERS.replace("Rome", "Oslo"))
    studio.build("copy")
    assert found(studio, slow=True) == {}


def test_a_pivot_is_judged_by_the_partitions_that_it_reads(studio):
    studio.write(f"days/{D1}.csv", ORDERS)
    studio.write(f"days/{D2}.csv", "id,city,amount\n1,Oslo,5\n")
    days = files("days", pattern="%Y-%M-%D.csv") | by("day")
    latest = recipe("pivot", "days", **PIVOT)
    latest["recipe"]["dependencies"] = {"days": {"day": {"function": "values", "values": D2}}}
    studio.apply(flow(days=days, latest=latest, daily=recipe("pivot", "days", **PIVOT) | by("day")))
    assert found(studio, slow=True) == {"compute_daily": "recipe_schema"}


def test_results_are_kept_until_their_grounds_change(studio):
    studio.write("orders.csv", ORDERS)
    out = sql("select ${n} as n from orders", "orders")
    studio.apply(flow({"variables": {"n": 1, "other": 1}}, orders=files("orders.csv"), out=out))

    def kept(**request):
        return studio.post("consistency-check/", request)["kept"]

    assert [kept(), kept(), kept(recheck=True), kept(slow=True), kept(slow=True)] == [0, 2, 0, 1, 2]
    studio.configure(variables={"n": 1, "other": 2})
    studio.update("compute_out", position={"x": 1, "y": 1})
    assert kept() == 2
    studio.configure(variables={"n": 1.5})
    assert found(studio) == {"compute_out": "recipe_schema"}
    studio.update("compute_out", name="make")
    assert found(studio) == {"make": "recipe_schema"}


def test_queries_do_not_grow_with_the_flow(studio):
    def queries(size):
        sources = {f"s{n}": files("orders.csv") for n in range(size)}
        studio.apply(flow(**sources, **{f"d{each}": recipe("sync", each) for each in sources}))
        studio.build()
        with CaptureQueriesContext(connection) as made:
            assert studio.post("consistency-check/", {"slow": True})["datasets"] == 2 * size
        return len(made)

    studio.write("orders.csv", ORDERS)
    assert queries(1) == queries(6)
