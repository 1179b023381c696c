"""`keep_type` and `stored_as` in a flow file."""

import json

import yaml

from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from tests.studio import ORDERS, sql_flow


def dumped(studio):
    return dump("shop", load(studio.project).flow)


def apply_for_good(studio, text):
    """Gives the dumped columns of `d`. Neither the file nor its dump changes anything again."""
    studio.apply(text)
    assert studio.apply(text) is None
    assert studio.apply(dumped(studio)) is None
    return yaml.safe_load(dumped(studio))["datasets"]["d"]["schema"]


def kept(studio, columns):
    source = "{type: files, path: orders.csv}"
    text = f"{{format: 1, key: shop, datasets: {{d: {{source: {source}, schema: [{columns}]}}}}}}"
    return [each["name"] for each in apply_for_good(studio, text) if "keep_type" in each]


def test_a_type_is_kept_once_the_file_departs_from_the_detected_or_declared_one(studio):
    studio.write("orders.csv", ORDERS)
    key = "{name: id, type: string}"
    assert kept(studio, f"{key}, {{name: amount, type: integer}}") == ["id"]
    studio.write("orders.csv", ORDERS + "4,Oslo,1.5\n")
    assert kept(studio, f"{key}, {{name: amount, type: integer}}") == ["id"]
    both = f"{key}, {{name: city, type: string}}, {{name: amount, type: 'decimal(9,2)'}}"
    assert kept(studio, both) == ["id", "amount"]
    assert kept(studio, both.replace("id,", "id, keep_type: false,")) == ["amount"]
    renamed = "{name: net, type: 'decimal(9,2)', aliases: [amount], stored_as: amount}"
    assert kept(studio, renamed) == ["net"]


def test_types_written_before_the_files_come_are_kept(studio):
    assert kept(studio, "{name: id, type: string}") == ["id"]


def built(query, **stored_as):
    file = json.loads(sql_flow(d=query))
    file["datasets"]["d"] = {
        "schema": [
            {"name": name, "type": "integer", **({"stored_as": old} if old else {})}
            for name, old in stored_as.items()
        ]
    }
    return json.dumps(file)


def records(studio):
    return json.loads(studio.export("d", "json"))


def test_a_renamed_column_reads_its_stored_data(studio):
    studio.apply(sql_flow(d="select 1 as old"))
    studio.build("d")
    columns = apply_for_good(studio, built("select 2 as new", new="old"))
    assert columns == [{"name": "new", "type": "integer", "stored_as": "old"}]
    assert studio.apply(built("select 2 as new", new=None)) is None
    assert records(studio) == [{"new": 1}]
    studio.build("d")
    assert records(studio) == [{"new": 2}]
    studio.step("undo")
    assert records(studio) == [{"old": 2}]


def test_a_new_column_under_a_former_name_has_no_data(studio):
    studio.apply(sql_flow(d="select 1 as old"))
    studio.build("d")
    studio.apply(built("select 1 as new", new="old"))
    apply_for_good(studio, built("select 1 as new, 2 as old", new=None, old=None))
    assert records(studio) == [{"new": 1, "old": None}]


def test_two_columns_swap_their_names(studio):
    studio.apply(sql_flow(d="select 1 as a, 2 as b"))
    studio.build("d")
    apply_for_good(studio, built("select 10 as b, 20 as a", b="a", a="b"))
    assert records(studio) == [{"b": 1, "a": 2}]
    studio.step("undo")
    assert records(studio) == [{"a": 1, "b": 2}]
    studio.step("redo")
    studio.build("d")
    assert records(studio) == [{"b": 10, "a": 20}]
    studio.step("undo")
    assert records(studio) == [{"a": 10, "b": 20}]
