"""The recipes' data cases. Each gives DuckDB's rows on Spark, or is listed here as refused."""

from contextlib import suppress
from pathlib import Path

import pytest
import yaml

from flowstudio.core.errors import DataError
from flowstudio.engines.inference import compile_recipe, warnings_of
from flowstudio.engines.spark.fitness import WITHOUT_QUERY, why_unfit
from flowstudio.engines.spark.terms import Unfit
from tests.recipes import test_cases as cases
from tests.spark.comparing import in_any_order, near

CASES = {
    name: (kind, case)
    for (kind, name), case in cases.CASES.items()
    if kind not in WITHOUT_QUERY and "broken" not in case
}
REFUSED = yaml.safe_load(Path(__file__).with_name("refused.yaml").read_bytes()) or {}
RUNNING = [name for name in CASES if name not in REFUSED]
_FIRST_OF_EACH_TYPE = {CASES[name][0]: name for name in reversed(RUNNING)}.values()


def on_spark(name):
    flow, recipe = cases._flow(*CASES[name])
    return flow.with_nodes([recipe := recipe.but(engine="spark")]), recipe


def test_just_the_listed_cases_are_refused(both):
    found = {name: why_unfit(both.sandbox, *on_spark(name)) for name in CASES}
    said = {name: each.message for name, each in found.items() if each}
    assert said.keys() == REFUSED.keys()
    assert [each for name, each in said.items() if f"run {REFUSED[name]} as" not in each] == []


@pytest.mark.parametrize(
    "name",
    [pytest.param(e, marks=() if e in _FIRST_OF_EACH_TYPE else pytest.mark.every) for e in RUNNING],
)
def test_a_case_gives_the_same_rows(both, name):
    case, (flow, recipe) = CASES[name][1], on_spark(name)
    zone = case.get("timezone", "UTC")
    tables = {k: both.stored(cases._query(each), zone=zone) for k, each in case["inputs"].items()}
    outputs = compile_recipe(both.sandbox, flow, recipe)
    if "fails" in case:
        with pytest.raises(DataError) as failure:
            both.on_spark(outputs[0].query, tables, zone)
        assert case["says"] in failure.value.message or recipe.type != "prepare"
        return

    def compare(query):
        ours, theirs = (run(query, tables, zone) for run in (both.on_duckdb, both.on_spark))
        assert near(in_any_order(theirs), in_any_order(ours)), (theirs, ours)

    for each in outputs:
        compare(each.query)
    for each in warnings_of(both.sandbox, flow, recipe, ""):
        with suppress(Unfit):  # A build then asks DuckDB.
            compare(each.query)
