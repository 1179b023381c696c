import io
import json
import re
import zipfile

import pyarrow.parquet as pq
import pytest
from django.core.management import call_command

from tests.folders.conftest import BY_CITY, apply, export, held, python, stored
from tests.studio import ORDERS

READ = {"read": python("outputs['inbox'].write_text('n', 'x')", ["out"], ["inbox"])}


def content_of_out(shop):
    """What its readers' records hold."""
    return shop.project.partitions.get(item=shop.id("out")).version.content


@pytest.mark.parametrize("kind", ["csv", "json", "parquet", "xlsx"])
def test_the_same_rows_give_the_same_content(shop, kind):
    apply(shop, write=export(format=kind))
    [activity] = shop.build("out")["activities"]
    assert (activity["rows"], activity["files"]) == (None, 1)
    [(path, data)] = held(shop, "out").items()
    assert path == f"orders.{kind}"
    assert {
        "csv": lambda: data.decode("utf-8-sig").split() == ORDERS.split(),
        "json": lambda: json.loads(data)[1] == {"id": 2, "city": "Rome", "amount": 20},
        "parquet": lambda: pq.read_table(io.BytesIO(data))["amount"].to_pylist() == [5, 20, 30],
        "xlsx": lambda: (
            b"Rome" in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
        ),
    }[kind]()
    content = content_of_out(shop)
    shop.post("items/out/clear/", status=204)
    shop.build("out")
    assert (content_of_out(shop), len(stored(shop, "out"))) == (content, 1)
    shop.write("orders.csv", ORDERS.replace("Rome", "Paris"))
    assert shop.outdated() == {"out": "source_changed"}
    shop.build("out")
    assert content_of_out(shop) != content
    assert not shop.stray_files()


def test_names_take_values_as_text(shop):
    source = {"source": {"type": "files", "path": "orders.csv"}, **BY_CITY}
    shop.write("orders.csv", "id,city,amount\n1,..,1\n2,/a\\b,2\n3,,3\n")
    write = export(file_name="${partition.city}/${tag} ${partition.city}.CSV")
    apply(shop, {"out": BY_CITY}, {"orders": source}, {"tag": "x/y"}, write=write)
    shop.build("out", partitions="*")
    assert sorted(path.split("/", 1)[1] for path in held(shop, "out")) == [
        "_/x_y .csv",
        "__/x_y ...csv",
        "_a_b/x_y _a_b.csv",
    ]
    shop.configure(variables={"tag": "z"})
    assert shop.outdated() == {"out": "variable_changed"}


@pytest.mark.parametrize(
    ("settings", "paths"),
    [
        ({}, ["orders.csv", "more.csv"]),
        ({"file_name": "may/"}, ["may/orders.csv", "may/more.csv"]),
        ({"file_name": "may.csv", "format": "json"}, ["may_orders.json", "may_more.json"]),
    ],
)
def test_several_inputs_give_several_files(shop, settings, paths):
    more = {"more": {"source": {"type": "files", "path": "orders.csv"}}}
    apply(shop, datasets=more, write=export(["orders", "more"], **settings))
    recipe = shop.nodes()["write"]
    draft = {key: recipe[key] for key in ("type", "inputs", "settings")}
    assert shop.post("recipe-preview/", draft | {"output_kinds": ["folder"]})["files"] == paths
    shop.build("out")
    shop.update("more", name="renamed")
    assert (sorted(held(shop, "out")), shop.outdated()) == (sorted(paths), {})


def test_what_does_not_fit_is_broken(shop):
    sync = {"type": "sync", "inputs": ["inbox"], "outputs": ["copy"]}
    for recipe, said in [
        (export(file_name="../x"), "a name cannot be"),
        (export(file_name="/x"), "absolute"),
        (export(output="copy"), "writes folders only"),
        (export(["inbox"]), "reads datasets only"),
        (sync, "reads datasets only"),
    ]:
        apply(shop, datasets={"copy": None}, write=recipe)
        assert said in shop.state("write")["explanation"]
        shop.start("write", status=400)


def test_a_failure_leaves_the_last_version_whole(shop):
    notes = {"notes": {"source": {"type": "files", "path": "notes.csv"}}}
    shop.write("notes.csv", "text\nshort\n")
    apply(shop, datasets=notes, write=export(["orders", "notes"], format="xlsx"))
    shop.build("out")
    before = held(shop, "out")
    shop.write("notes.csv", f"text\n{'x' * 40_000}\n")
    shop.build("out", ending="failed")
    assert held(shop, "out") == before
    shop.write("orders.csv", ORDERS + "4,Bern,1\n")
    shop.build("out", ending="failed")
    assert (held(shop, "out"), shop.stray_files()) == (before, set())


def test_a_folder_is_held_back_like_a_dataset(shop):
    apply(shop, {"out": {"rebuild": "explicit"}}, write=export(), **READ)
    assert "only on explicit request" in shop.start("inbox", status=400)["message"]
    shop.update("out", rebuild="protected")
    assert "write-protected" in shop.start("out", status=400)["message"]


def test_schema_tools_pass_over_folders(shop):
    apply(shop, write=export(), **READ)
    shop.build("out")
    assert shop.post("consistency-check/", {"slow": True})["findings"] == []
    used = shop.get("items/orders/lineage/", column="city")["used_by"]
    assert [(e["output"]["dataset"], e["how"]) for e in used] == [
        ("out", "unknown"),
        ("inbox", "unknown"),
    ]
    shop.write("orders.csv", ORDERS.replace("city", "town"))
    report = io.StringIO()
    call_command("propagate", "shop", "orders", "--json", stdout=report)
    assert [each["status"] for each in json.loads(report.getvalue())["recipes"]] == ["ok", "ok"]
    assert shop.nodes()["out"]["schema"] is None
    shop.build("out")
    assert b"town" in held(shop, "out")["orders.csv"]


def test_inputs_are_the_sheets_of_one_workbook(shop):
    names = ["history", "a[1]" + "x" * 30, "a:1?" + "x" * 30]
    inputs = [{"item": "orders", "as": each} for each in names]
    apply(shop, write=export(inputs, format="xlsx", file_name="all", one_workbook=True))
    shop.build("out")
    with zipfile.ZipFile(io.BytesIO(held(shop, "out")["all.xlsx"])) as book:
        sheets = re.findall('<sheet name="(.*?)"', book.read("xl/workbook.xml").decode())
        assert b"Rome" in book.read("xl/worksheets/sheet3.xml")
    assert sheets == ["history 2", "a_1_" + "x" * 27, "a_1_" + "x" * 22 + " 2"]
    shop.update("write", inputs=shop.nodes()["write"]["inputs"][::-1])
    assert shop.outdated() == {"out": "recipe_changed"}
