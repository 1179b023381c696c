"""Runs every case in cases/, where each file or folder is named for a recipe type.

A table is a mapping of `columns` to types, and `rows`. A case has `inputs`, `settings`, perhaps
`variables`, and one of: the table that it `gives` (with `any_order` if none is promised), the
field at which it is `broken`, or that it `fails`; the last two with what the message `says`.
With several outputs, `gives` is a list. A case that gives rows may also list its `notes`, each by
some of its words, and what it `refers` to, as the columns for each field.
"""

from collections import defaultdict
from contextlib import contextmanager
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
from flowstudio.engines.control import Control
from flowstudio.engines.inference import (
    compile_recipe,
    context_in,
    notes_of,
    refreshed,
    warnings_of,
)
from flowstudio.engines.notes import findings
from flowstudio.engines.python import CodeRun, reading_back
from flowstudio.engines.queries import define_tables, empty_table, write_parquet
from flowstudio.recipes import TYPES, check_recipe, settings_of
from flowstudio.storage.store import Store

FOLDER = Path(__file__).with_name("cases")
CASES = {
    (path.stem if path.parent == FOLDER else path.parent.name, f"{path.stem}: {name}"): case
    for path in sorted(FOLDER.rglob("*.yaml"))
    for name, case in yaml.safe_load(path.read_bytes())["cases"].items()
}


def cases_with(key, but=None):
    found = [pytest.param(k[0], c, id=k[1]) for k, c in CASES.items() if key in c and k[0] != but]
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


def _tables(case):
    gives = case.get("gives", [None] * case.get("outputs", 1))
    return gives if isinstance(gives, list) else [gives]


def _flow(kind, case):
    outputs = [
        Item(kind="dataset", id=f"o{n}", name=f"output{n}") for n in range(len(_tables(case)))
    ]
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
        outputs=[item.id for item in outputs],
        settings=case.get("settings", {}),
    )
    settings = ProjectSettings(name="Test", variables=case.get("variables", {}))
    check_recipe(recipe, settings.variables)
    return Flow.of(settings, [*items, *outputs, recipe]), recipe


def _as_run(store, kind, case):
    """A run-time schema is refreshed from the case's rows."""
    flow, recipe = _flow(kind, case)
    with _inputs(store, case) as cursor:
        return flow, refreshed(_sandbox(store), flow, recipe, "", cursor)


def _run_code(store, case):
    """Python has no query. What it writes is read back by one, as a build does."""
    flow, recipe = _flow("python", case)
    if broken := compile_recipe(_sandbox(store), flow, recipe):
        return broken
    tables = {name: _query(table) for name, table in case["inputs"].items()}
    run = CodeRun(flow, recipe, settings_of(recipe), "", tables, recipe.outputs, Control(), print)
    outputs = []
    with run.written(store.root / "spill") as written, _inputs(store, case) as cursor:
        for files in written.values():
            kept = [each.rename(store.versions / store.new_version_file("o")) for each in files]
            outputs.append(reading_back(cursor, kept))
    return outputs


def _compile(store, kind, case):
    if kind == "python":
        return _run_code(store, case)
    try:
        flow, recipe = _as_run(store, kind, case)
    except Broken as error:
        return error
    outputs = compile_recipe(_sandbox(store), flow, recipe)
    if settings_of(recipe).keeps_columns() and not isinstance(outputs, Broken):
        context = context_in(_sandbox(store), flow, recipe)
        bound = [
            context.schema_of(q, *context.tables) for q in settings_of(recipe).queries(context)
        ]
        assert bound == [each.schema for each in outputs]
    return outputs


@contextmanager
def _inputs(store, case):
    with open_cursor(_sandbox(store), case.get("timezone", "UTC")) as cursor:
        define_tables(cursor, {name: _query(table) for name, table in case["inputs"].items()})
        yield cursor


def _build(store, case, compiled):
    """The file that it writes, and the types in that file."""
    file = store.new_version_file("o")
    with _inputs(store, case) as cursor:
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
    for output, table in zip(outputs, _tables(case), strict=True):
        assert shape(output.schema) == shape(_schema(table))
        built = pq.read_table(_build(store, case, output)).to_pylist()
        rows = [[*map(_plain, row.values())] for row in built]
        expected = [[*map(_plain, row)] for row in table["rows"]]
        if case.get("any_order"):
            rows, expected = sorted(rows, key=repr), sorted(expected, key=repr)
        assert rows == expected
    with _inputs(store, case) as cursor:
        asked = (_sandbox(store), *_as_run(store, kind, case), "")
        found = [*findings(cursor, notes_of(*asked))]
        in_a_build = [*findings(cursor, warnings_of(*asked))]
    assert in_a_build == [each for each in found if each.level == "warning"]
    assert warnings_of(*asked) is warnings_of(*asked)
    if "notes" not in case:
        assert [each.message for each in found if each.level == "warning"] == []
    for words, finding in zip(case["notes"], found, strict=True) if "notes" in case else ():
        assert words in finding.message


@cases_with("gives")
def test_it_also_builds_from_no_rows(store, kind, case):
    empty = case | {"inputs": {k: each | {"rows": []} for k, each in case["inputs"].items()}}
    for output in _compile(store, kind, empty):
        assert pq.read_schema(_build(store, empty, output)).names == [c.name for c in output.schema]


@cases_with("gives", but="python")
def test_each_reference_is_to_the_setting_that_names_the_column(store, kind, case):
    found = defaultdict(list)
    for each in _compile(store, kind, case)[0].references:
        setting = case
        for key in each.field.split("."):
            setting = setting[int(key) if isinstance(setting, list) else key]
        in_formula = each.field.endswith("formula") and isinstance(setting, str)
        spelled = each.column.replace('"', '""').lower()
        assert setting == each.column or (in_formula and spelled in setting.lower()), each
        found[each.field].append(each.column)
    assert found == case.get("refers", found)


@cases_with("broken")
def test_a_misfit_is_reported_at_its_field(store, kind, case):
    problem = _compile(store, kind, case)
    assert isinstance(problem, Broken)
    assert (problem.field, problem.line) == (case["broken"], case.get("line"))
    assert case["says"] in problem.message


@cases_with("fails")
def test_data_that_does_not_fit_fails_the_build(store, kind, case):
    with pytest.raises(DataError) as failure:
        _build(store, case, _compile(store, kind, case)[0])
    assert case["says"] in failure.value.message


def test_every_recipe_type_has_cases():
    others = {"export", "train", "score", "evaluate"}  # They give files, or need a model.
    assert {kind for kind, _ in CASES} == TYPES.keys() - others
    assert all(len(case.keys() & {"gives", "broken", "fails"}) == 1 for case in CASES.values())
