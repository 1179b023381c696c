"""Runs every case in cases/, where each file is named for a recipe type.

A table is a mapping of `columns` to types, and `rows`. A case has `inputs`, `settings`, perhaps
`variables`, and one of: the table that it `gives` (with `any_order` if none is promised), the
field at which it is `broken`, or that it `fails`; the last two with what the message `says`.
"""

from datetime import date, time
from decimal import Decimal
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import yaml

from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Input, Item, ProjectSettings, Recipe
from flowstudio.core.quoting import quote_name, quote_text
from flowstudio.core.schema import Column, shape
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.queries import define_tables, empty_table, write_parquet
from flowstudio.recipes import TYPES, check_recipe
from flowstudio.storage.store import Store

CASES = {
    (path.stem, name): case
    for path in sorted(Path(__file__).with_name("cases").glob("*.yaml"))
    for name, case in yaml.safe_load(path.read_bytes())["cases"].items()
}


def cases_with(key):
    found = [pytest.param(k[0], c, id=": ".join(k)) for k, c in CASES.items() if key in c]
    return pytest.mark.parametrize(("kind", "case"), found)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


def _sandbox(store):
    return Sandbox(store.versions, store.root / "spill", "256MiB")


def _schema(table):
    return tuple(Column(name=name, type=kind) for name, kind in table["columns"].items())


def _query(table):
    def cell(value, column):
        text = "NULL" if value is None else quote_text(str(value))
        return f"CAST({text} AS {column.parsed_type.sql()})"

    schema = _schema(table)
    if not table["rows"]:
        return empty_table(schema)
    rows = (
        ", ".join(cell(*pair) for pair in zip(row, schema, strict=True)) for row in table["rows"]
    )
    names = ", ".join(quote_name(column.name) for column in schema)
    return f"SELECT * FROM (VALUES ({'), ('.join(rows)})) AS t({names})"


def _compile(store, kind, case):
    items = [
        Item(kind="dataset", id=f"i{index}", name=name, schema=_schema(table))
        for index, (name, table) in enumerate(case["inputs"].items())
    ]
    recipe = Recipe(
        kind="recipe",
        id="r",
        name="compute",
        type=kind,
        inputs=[Input(item=item.id, alias=item.name) for item in items],
        outputs=["o"],
        settings=case.get("settings", {}),
    )
    settings = ProjectSettings(name="Test", variables=case.get("variables", {}))
    check_recipe(recipe, settings.variables)
    flow = Flow.of(settings, [*items, Item(kind="dataset", id="o", name="output"), recipe])
    return compile_recipe(_sandbox(store), flow, recipe)


def _build(store, case, compiled):
    """The file that it writes, and the types in that file."""
    file = store.new_version_file("o")
    with open_cursor(_sandbox(store)) as cursor:
        define_tables(cursor, {name: _query(table) for name, table in case["inputs"].items()})
        write_parquet(cursor, compiled.query, store.versions / file)
        stored = cursor.sql(store.scan([file]))
        types = [*zip(stored.columns, stored.types, strict=True)]
        expected = [(c.name, cursor.sqltype(c.parsed_type.sql())) for c in compiled.schema]
    assert types == expected, "The inferred schema is not the built one."
    return store.versions / file


def _plain(value):
    return str(value) if isinstance(value, date | time | Decimal) else value


@cases_with("gives")
def test_a_recipe_builds_its_rows_under_its_inferred_schema(store, kind, case):
    outputs = _compile(store, kind, case)
    assert not isinstance(outputs, Broken), outputs.message
    assert shape(outputs[0].schema) == shape(_schema(case["gives"]))
    built = pq.read_table(_build(store, case, outputs[0])).to_pylist()
    rows = [[*map(_plain, row.values())] for row in built]
    expected = [[*map(_plain, row)] for row in case["gives"]["rows"]]
    if case.get("any_order"):
        rows, expected = sorted(rows, key=repr), sorted(expected, key=repr)
    assert rows == expected


@cases_with("broken")
def test_a_misfit_is_reported_at_its_field(store, kind, case):
    problem = _compile(store, kind, case)
    assert isinstance(problem, Broken)
    assert (problem.field, problem.line) == (case["broken"], case.get("line"))
    assert case["says"] in problem.message


@cases_with("fails")
def test_data_that_does_not_fit_fails_the_build(store, kind, case):
    [compiled] = _compile(store, kind, case)
    with pytest.raises(DataError) as failure:
        _build(store, case, compiled)
    assert case["says"] in failure.value.message


def test_every_recipe_type_has_cases():
    assert {kind for kind, _ in CASES} == set(TYPES)
    assert all(len(case.keys() & {"gives", "broken", "fails"}) == 1 for case in CASES.values())
