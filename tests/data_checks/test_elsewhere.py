"""Data checks beside Python, notebooks, other databases, propagation and the command line."""

import io
import json

import pyarrow as pa
import pytest
from django.core.management import CommandError, call_command

from flowstudio.jobs import producing
from flowstudio.sdk import UserError, open_project
from tests.schemas.propagating import SOURCE, Panel, python, set_up, sql, visual

UNIQUE_CITY = {"type": "unique", "columns": ["city"]}


def test_an_error_in_one_output_of_python_code_publishes_and_delivers_none(studio, monkeypatch):
    delivered = []
    monkeypatch.setattr(producing, "deliver", lambda *given: delivered.append(given))
    code = "from flowstudio.sdk import inputs, outputs\nfor name in 'ab':\n"
    code += "    outputs[name].write(inputs['src'].to_arrow())\n"
    recipe = python("a", "src", code) | {"outputs": ["a", "b"]}
    set_up(studio, {"a": recipe}, built=False, b={"checks": [UNIQUE_CITY]})
    assert "city must be unique" in studio.build(ending="failed")["message"]
    assert (studio.state("a")["version"], delivered, studio.stray_files()) == (None, [], set())


def test_a_write_from_a_notebook_is_checked(shop):
    shop.build("big")
    few = {"type": "row_count", "min": 2, "level": "warning"}
    shop.update("big", rebuild="protected", checks=[UNIQUE_CITY, few])
    big = open_project("shop").dataset("big")
    rows = pa.table({"id": [1, 2], "city": ["Bern", "Bern"], "amount": [1, 1]})
    with pytest.raises(UserError, match=r"city must be unique.*nothing was written"):
        big.write(rows)
    assert (shop.rows("big")[0][1], shop.stray_files()) == ("Rome", set())
    with pytest.warns(UserWarning, match="at least 2, but it is 1"):
        big.write(rows.slice(1))
    assert shop.state("big")["data_checks"]["state"] == "warning"


def test_checks_follow_a_rename_and_a_propagation_shows_those_that_lose_a_column(studio):
    checks = [
        UNIQUE_CITY,
        {"type": "formula", "formula": "city <> 'city'"},
        {"type": "range", "column": "amount", "min": 0},
    ]
    lookup = {"type": "present_in", "columns": ["city"], "dataset": "copy"}
    recipes = {"copy": visual("sync", "src"), "apart": sql("select 'Oslo' as city")}
    set_up(studio, recipes, built=False, copy={"checks": checks}, apart={"checks": [lookup]})
    studio.write("src.csv", SOURCE.replace("city", "town"))
    call_command("propagate", "shop", "src", "--dry-run", stderr=(said := io.StringIO()))
    assert "Data check 1 (unique) of copy does not fit" in said.getvalue()
    panel = Panel(studio)
    assert len(panel.recipes["copy"]["misfit_checks"]) == 3
    assert not panel.confirm().accept().recipes["copy"]["misfit_checks"]
    nodes = studio.nodes()
    assert nodes["copy"]["checks"][0]["columns"] == ["town"]
    assert nodes["copy"]["checks"][1]["formula"] == "town <> 'city'"
    assert nodes["apart"]["checks"][0]["dataset_columns"] == ["town"]


def test_the_verb_fails_on_an_error_only(shop):
    shop.update("orders", checks=[UNIQUE_CITY | {"level": "warning"}])
    call_command("checkdata", "shop", "--json", stdout=(out := io.StringIO()))
    assert json.loads(out.getvalue())["warnings"] == 1
    shop.update("big", checks=[UNIQUE_CITY])
    with pytest.raises(CommandError, match="found 1 error"):
        call_command("checkdata", "shop", stdout=(out := io.StringIO()))
    assert "big is not built" in out.getvalue()
    with pytest.raises(CommandError, match="copy has no data checks"):
        call_command("checkdata", "shop", "copy")


def test_the_history_tells_that_a_check_was_switched_off(shop):
    shop.update("big", checks=[UNIQUE_CITY])
    shop.update("big", checks=[UNIQUE_CITY | {"enabled": False}])
    [node] = shop.get("history/")["changes"][0]["nodes"]
    assert node["fields"] == [
        {"field": "data checks / 1 / enabled", "before": None, "after": "false"}
    ]
