"""Choosing an engine, and what is refused. None of this starts Spark."""

import subprocess
import sys
from pathlib import Path

import pytest

from flowstudio.engines.spark.fitness import WITHOUT_QUERY
from flowstudio.projects.archives.layout import ArchivedFlow
from flowstudio.projects.flowfile.dumping import dump
from flowstudio.projects.flows import load
from flowstudio.site.environment import spark_url
from tests.studio import SHOP, outcomes

UNFIT = {"query": "select *, levenshtein(city, 'a') as n from orders"}


def test_the_default_leaves_no_trace(shop):
    flow = load(shop.project).flow
    archived = ArchivedFlow(settings=flow.settings, nodes=[*flow.nodes.values()])
    assert "engine" not in dump("shop", flow) + str(archived.plain())


def test_a_choice_is_kept_everywhere_and_outdates_nothing(shop):
    shop.build()
    shop.configure(engine="spark")
    shop.update("compute_copy", engine="duckdb")
    assert shop.outdated() == {}
    flow = load(shop.project).flow
    archived = ArchivedFlow(settings=flow.settings, nodes=[*flow.nodes.values()])
    assert ArchivedFlow.model_validate(archived.plain()) == archived
    assert "\nengine: spark\n" in (text := dump("shop", flow))
    assert shop.apply(text) is None


def test_saving_what_spark_cannot_run_is_refused(shop):
    shop.update("compute_big", engine="spark")
    error = shop.update("compute_big", settings=UNFIT, status=400)
    assert "Spark cannot run levenshtein() as DuckDB does" in error["message"]
    assert (error["node"], error["field"]) == (shop.id("compute_big"), "settings.query")
    recipe = shop.nodes()["compute_big"]
    draft = {key: recipe[key] for key in ("id", "type", "inputs")} | {"settings": UNFIT}
    assert shop.post("recipe-preview/", draft | {"engine": "spark"})["problem"]["code"] == "refused"
    assert shop.post("recipe-preview/", draft | {"engine": None})["problem"] is None


def test_so_is_switching_the_project_until_that_recipe_stays_on_duckdb(shop):
    shop.update("compute_big", settings=UNFIT)
    assert "compute_big" in shop.configure(engine="spark", status=400)["message"]
    shop.update("compute_big", engine="duckdb")
    shop.configure(engine="spark")


def test_a_refusal_names_the_step(shop):
    steps = [
        {"type": "trim", "columns": ["city"]},
        {"type": "formula", "formula": "reverse(city)", "output": "back"},
    ]
    fields = {"type": "prepare", "settings": {"steps": steps}, "engine": "spark"}
    error = shop.update("compute_copy", **fields, status=400)
    assert "Step 2: Spark cannot run reverse()" in error["message"]
    assert error["field"] == "settings.steps.1.formula"


@pytest.mark.parametrize(
    "query",
    [
        "select reflect('java.lang.Math', 'random') as r",
        "select java_method('java.lang.Math', 'random') as r",
    ],
)
def test_sparks_own_functions_do_not_exist(shop, query):
    shop.update("compute_big", engine="spark", settings={"query": query})
    assert shop.state("compute_big")["state"] == "broken"


def test_a_recipe_without_a_query_has_no_engine(shop):
    shop.update("compute_copy", type="python", settings={"code": "pass"})
    assert "no query" in shop.update("compute_copy", engine="spark", status=400)["message"]
    shop.configure(engine="spark")
    editor = Path(__file__).parents[2] / "frontend/src/recipes/engines.tsx"
    assert str([*WITHOUT_QUERY]).replace("'", '"') in editor.read_text()


def test_a_recipe_that_becomes_unfit_is_broken(shop):
    shop.configure(variables={"floor": 10, "pattern": "O"})
    query = "select * from orders where regexp_matches(city, '${pattern}')"
    shop.update("compute_big", engine="spark", settings={"query": query})
    shop.configure(variables={"floor": 10, "pattern": "(?m)O"})
    assert shop.state("compute_big")["state"] == "broken"
    assert "Spark cannot run (?m" in str(shop.start("big", status=400))
    shop.update("compute_big", description="It can still be described and moved.")


def test_without_an_address_a_build_says_so(shop, monkeypatch, settings):
    shop.apply(SHOP + "engine: spark\n")
    assert "FLOWSTUDIO_SPARK_URL" in shop.get("flow/")["spark_missing"]
    assert (
        "This server has no Spark" in outcomes(shop.build("big", ending="failed"), "message")["big"]
    )
    settings.SPARK_URL = "local[1]"
    assert shop.get("flow/")["spark_missing"] is None
    monkeypatch.setattr("flowstudio.engines.spark.sessions.find_spec", lambda name: None)
    assert "pyspark[connect]" in outcomes(shop.build("big", ending="failed"), "message")["big"]


@pytest.mark.parametrize("address", ["sc://", "sc://:15002", "localhost", "host:7077"])
def test_an_address_without_a_host_or_a_scheme_is_refused(address, monkeypatch, capsys):
    monkeypatch.setenv("FLOWSTUDIO_SPARK_URL", address)
    with pytest.raises(SystemExit):
        spark_url()
    assert "must be a Spark master" in capsys.readouterr().err


def test_pyspark_is_not_loaded_before_it_runs():
    code = "import sys, flowstudio.engines.spark.running; sys.exit('pyspark' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
