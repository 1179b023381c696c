import jsonschema
import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from flowstudio.core.errors import Refused
from flowstudio.projects.flowfile.document import json_schema
from flowstudio.projects.flowfile.text import read_flow_file, to_yaml
from flowstudio.projects.models import Project
from tests.studio import ORDERS, SHOP

EVERYTHING = """
format: 1
key: shop
name: Größe
timezone: Europe/Oslo
variables: {country: NO, code: 007, at: 12:30, day: 2024-01-31, part: 01.5, half: .5, none: ~,
  week: 2024_01, many: 10_000}
zones: {north: {name: The North}}
datasets:
  orders:
    source: {type: files, path: orders.csv, separator: ",", marker: ~ready}
    schema: [{name: id, type: integer, aliases: [ID], optional: true, description: Key}]
  picked: &north {zone: north, tags: [a], position: {x: 1, y: -2}}
  joined: {<<: *north, rebuild: protected}
  2024:
folders: {files: }
models: {model: {rebuild: normal}}
recipes:
  pick:
    type: filter
    inputs: [orders]
    outputs: [picked]
    settings: {conditions: [{column: id, value: 0}, {match: any}, {conditions: []}]}
  join:
    type: join
    inputs: [orders, {item: orders, as: twin}]
    outputs: [joined]
    settings: {joins: [{type: cross}], columns: [{}, {only: []}]}
  query:
    type: sql
    inputs: [{item: picked, as: t}]
    outputs: ["2024"]
    settings:
      query: |
        select ${country}
          from t
"""


def dumped(studio):
    return studio.client.get(studio.url("flow-file/")).content.decode()


@pytest.fixture
def everything(studio):
    studio.write("orders.csv", ORDERS)
    studio.apply(EVERYTHING)
    return studio


def test_values_stay_what_they_were_written_as(everything):
    assert everything.get("flow/")["settings"]["variables"] == {
        **{"country": "NO", "code": "007", "at": "12:30", "day": "2024-01-31", "part": "01.5"},
        **{"half": 0.5, "none": None, "week": "2024_01", "many": 10_000},
    }
    nodes = everything.nodes()
    assert (nodes["joined"]["zone"], nodes["joined"]["tags"]) == (nodes["north"]["id"], ["a"])
    assert nodes["orders"]["source"]["marker"] == str(everything.folder / "~ready")


def test_applying_the_file_again_or_its_dump_is_no_change(everything):
    assert everything.apply(EVERYTHING) is None
    assert everything.apply(dumped(everything)) is None


def test_a_dump_makes_the_same_project_elsewhere(everything):
    text = dumped(everything)
    everything.delete("")
    everything.apply(text)
    assert dumped(everything) == text


def test_the_json_schema_takes_what_apply_takes(everything):
    validator = jsonschema.Draft202012Validator(json_schema())
    validator.validate(yaml.safe_load(dumped(everything)))
    validator.validate(yaml.safe_load(SHOP))
    assert not validator.is_valid(yaml.safe_load(SHOP.replace("keys:", "kyes:")))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(text=st.text("-+.01e_:~ \n\t\r'\"#x\x85\u2028\ufeff😀", max_size=6))
@example(text="-.5")
@example(text="a\x85b\n")
def test_any_text_survives_a_dump(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text.yaml"
    path.write_bytes(to_yaml({"format": 1, "key": "k", "variables": {"x": text}}).encode())
    assert read_flow_file(path).variables == {"x": text}


def test_a_renamed_node_keeps_its_data_and_stays_up_to_date(shop):
    shop.build()
    renamed = SHOP.replace("  big:", "  large: {renamed_from: big}").replace("[big]", "[large]")
    shop.apply(renamed)
    assert (len(shop.rows("large")), shop.outdated()) == (2, {})
    assert shop.apply(renamed) is None
    key = shop.id("large")
    shop.apply(renamed.replace("  copy:", "  copy:\n  big:"))
    assert shop.id("large") == key != shop.id("big")


def test_a_rename_in_the_browser_is_dumped_as_an_alias(shop):
    shop.update("orders", name="sales", position={"x": 3, "y": 4})
    recipes = yaml.safe_load(dumped(shop))["recipes"]
    assert recipes["compute_big"]["inputs"] == [{"item": "sales", "as": "orders"}]


def test_positions_and_schemas_that_the_file_leaves_out_are_kept(shop):
    shop.update("big", position={"x": 3, "y": 4}, schema=[{"name": "n", "type": "date"}])
    assert shop.apply(SHOP) is None


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("path:", "pth:", "datasets.orders.source.pth: unknown key"),
        ("  copy:", "  big:", 'line 9: the key "big" appears twice'),
        ("  copy:", "  copy:\n  BIG:", 'The name "BIG" is taken'),
        ("  copy:", "  copy: {zone: nowhere}", "datasets.copy.zone: the file has no zone named"),
        ("inputs: [big]", "inputs: [bigg]", "recipes.compute_totals.inputs: the file has no"),
        ("inputs: [big]", "inputs: [totals]", "cycle: totals → totals"),
        ("${floor}", "${ceiling}", "the variable ceiling"),
        ("from orders", "from copy", '"copy" is not an input'),
        ("format: 1", "format: 2", "format: should be 1"),
        ("key: shop", "key: [shop", "line 4"),
        ("unused: 1", "unused: &self [*self]", "is nested more than"),
        ("unused: 1", "unused: !!bool 7", "is not YAML"),
        ("unused: 1", "unused: !!timestamp x", "is not YAML"),
        ("unused: 1", "unused: !!float .nan", "variables.unused: should be a finite number"),
        ("unused: 1", "unused: !!python/name:os.getcwd ''", "could not determine a constructor"),
        ("[city]", '["a\\0b"]', "settings.keys.0: cannot contain a NUL"),
        ("unused: 1", 'unused: "\\ud800"', "variables.unused: is not valid Unicode"),
    ],
)
def test_a_bad_file_is_refused_by_place_and_leaves_no_project(studio, old, new, words):
    with pytest.raises(Refused) as refusal:
        studio.apply(SHOP.replace(old, new))
    assert words in refusal.value.message
    assert not Project.objects.exists()
