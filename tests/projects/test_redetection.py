"""Detecting a source again keeps what was set by hand."""

import duckdb
import pytest

from flowstudio.core.schema import Column
from flowstudio.projects.flows import load
from flowstudio.projects.origins import origin_of


def column(name, kind="integer", **more):
    return {"name": name, "type": kind, **more}


def again(studio, declared, source=None, **more):
    """Also checks that the files read under the result, and that a second time changes nothing."""
    studio.apply("{format: 1, key: shop}")
    source = {"type": "files", "path": str(studio.folder / "in"), **(source or {})}
    node = {"kind": "dataset", "id": "d", "name": "d", "source": source, "schema": declared}
    studio.change({"op": "add", "node": node | more})
    flow = load(studio.project).flow
    item = flow.items["d"]
    found = origin_of(studio.project, item, flow.settings).redetected()
    assert origin_of(studio.project, item.but(columns=found), flow.settings).redetected() == found
    update = studio.post("source-preview/", {"source": source, "item": "d"})["update"]
    assert (update and tuple(Column(**each) for each in update["columns"])) == (
        None if found == item.columns else found
    )
    studio.update("d", schema=[each.plain() for each in found])
    assert studio.rows("d")
    return [each.brief() for each in found]


PRICE = column("price", aliases=["cost"], description="Net")
KEPT = column("zip", "string", keep_type=True)
CASES = {
    "a type set by hand": ([KEPT, column("n")], ["zip,n\n1,1.5"], [KEPT, column("n", "float")]),
    "an alias": ([PRICE], ["price\n1", "COST\n2"], [PRICE]),
    "a type for all aliases": ([PRICE], ["price\n1", "cost\n2.5"], [PRICE | {"type": "float"}]),
    "an alias beside its column": ([PRICE], ["price,cost\n1,x", "cost\n2"], [PRICE]),
    "an alias that is another column": (
        [PRICE, column("cost")],
        ["price,cost\n1,2", "cost\n2"],
        [PRICE | {"optional": True}, column("cost")],
    ),
    "columns that no file has": (
        [column("a", "date", optional=True), column("gone"), column("b")],
        ["b,c\n1,2"],
        [column("a", "date", optional=True), column("b"), column("c")],
    ),
    "a column without values": (
        [column("a"), column("b", "date")],
        ["a,b,c\n1,,\n2,NA,"],
        [column("a"), column("b", "date"), column("c", "string")],
    ),
    "order and letter case": (
        [column("B"), column("a")],
        ["first,a,new,b\n1,2,3,4"],
        [column("first"), column("B"), column("a"), column("new")],
    ),
}


@pytest.mark.parametrize(("declared", "files", "expected"), CASES.values(), ids=CASES)
def test_what_stays_and_what_follows_the_files(studio, declared, files, expected):
    for number, text in enumerate(files):
        studio.write(f"in/{number}.csv", text + "\n")
    assert again(studio, declared) == expected


def test_an_ignored_column_is_neither_added_nor_warned_of(studio):
    studio.write("in/a.csv", "a,b,c\n1,2,3\n")
    found = again(studio, [column("a")], {"ignored_columns": ["a", "B"]})
    assert found == [column("a"), column("c")]
    assert studio.get("items/d/rows/")["warnings"] == []
    assert studio.post("consistency-check/")["findings"] == []
    source = studio.nodes()["d"]["source"] | {"ignored_columns": ["a", "b", "c"]}
    assert "only columns" in studio.post("source-preview/", {"source": source}, 422)["message"]


def test_a_parquet_column_of_nulls_keeps_its_type(studio):
    (studio.folder / "in").mkdir()
    rows = "SELECT NULL::INT AS a, if(range = 500, 1, NULL) AS late FROM range(501)"
    duckdb.connect().sql(rows).write_parquet(str(studio.folder / "in" / "a.parquet"))
    declared = [column("a", "date"), column("late", "date")]
    assert again(studio, declared) == [column("a", "date"), column("late")]


def test_a_column_that_the_paths_fill_keeps_its_type_and_place(studio):
    studio.write("in/2024-01-31.csv", "n\n1\n")
    declared = [column("day", "date"), column("n")]
    partitioning = {"dimensions": [{"name": "day", "period": "day"}]}
    found = again(studio, declared, {"pattern": "%Y-%M-%D.csv"}, partitioning=partitioning)
    assert found == declared
