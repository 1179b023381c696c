"""The analysis against experiment: a column that it calls unrelated can be scrambled unnoticed."""

from pathlib import Path

import pytest
import yaml

from flowstudio.core.lineage import InputColumn, Opaque
from flowstudio.engines.inference import compile_recipe
from flowstudio.engines.lineage import derive
from flowstudio.storage.store import Store
from tests.recipes.test_cases import _as_run, _flow, _inputs, _sandbox, cases_with

SQL = yaml.safe_load(Path(__file__).with_name("queries.yaml").read_bytes())


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return Store(tmp_path_factory.mktemp("store"))


def _sql(query):
    return {"inputs": SQL["inputs"], "settings": {"query": query}}


def _derived(store, kind, case):
    return derive(_sandbox(store), *_flow(kind, case))


def _described(made):
    found = {
        name: " ".join(f"{'+' * (how == 'computed')}{t}.{c}" for (t, c), how in origins.items())
        for name, origins in made.columns.items()
    }
    rows = " ".join(f"{t}.{c}:{role}" for (t, c), role in sorted(made.rows))
    return found | ({"rows": rows} if rows else {})


def _scrambled(case, related, scramble):
    """With all other columns changed at once, each in its own way."""
    inputs = {}
    for name, table in case["inputs"].items():
        columns = [
            values if InputColumn(name, column) in related else scramble(values, index)
            for index, (column, *values) in enumerate(
                zip(table["columns"], *table["rows"], strict=True)
            )
        ]
        inputs[name] = table | {"rows": [*zip(*columns, strict=True)]}
    return case | {"inputs": inputs}


def _rotated(values, index):
    by = 1 + index % max(1, len(values) - 1)
    return values[by:] + values[:by]


def _emptied(values, index):
    return [None] * len(values)


def _experiment(store, kind, case, in_order):
    derived = _derived(store, kind, case)
    assert not isinstance(derived, Opaque), derived.message
    outputs = compile_recipe(_sandbox(store), *_as_run(store, kind, case))
    for made, output in zip(derived, outputs, strict=True):

        def run(case, places, query=output.query):
            """Only those columns, so that no other can fail on the scrambled values."""
            cells = ", ".join(f"#{place}::VARCHAR" for place in places)
            with _inputs(store, case) as cursor:
                rows = cursor.execute(f"SELECT {cells} FROM ({query})").fetchall()
            return rows if in_order else sorted(rows, key=repr)

        by_related = {}
        for place, column in enumerate(output.schema, 1):
            origins = made.columns.get(column.name, made.runtime_columns)
            related = frozenset(origins).union(each for each, _ in made.rows)
            assert related <= made.reads
            by_related.setdefault(related, []).append(place)
        for related, places in by_related.items():
            changed = [_scrambled(case, related, each) for each in (_rotated, _emptied)]
            if changed[0] != changed[1]:
                expected = run(case, places)
                for each in changed:
                    assert run(each, places) == expected, (places, related)


@cases_with("gives", but="python")
def test_no_case_depends_on_a_column_that_is_called_unrelated(store, kind, case):
    _experiment(store, kind, case, in_order=not case.get("any_order"))


@pytest.mark.parametrize("query", [*SQL["queries"], *SQL["experiments"]])
def test_nor_does_any_awkward_query(store, query):
    _experiment(store, "sql", _sql(query), in_order=False)


@pytest.mark.parametrize("query", SQL["queries"])
def test_it_names_no_more_than_a_query_uses(store, query):
    [made] = _derived(store, "sql", _sql(query))
    assert _described(made) == SQL["queries"][query]


def test_what_it_does_not_understand_is_unknown(store):
    query = (
        "with recursive r(a, d) using key (a) as "
        "(select a, d from u union all select a, d + 1 from r where d < 9) from r"
    )
    assert _derived(store, "sql", _sql(query)).how == "unknown"


def test_a_long_prepare_recipe_is_not_too_deep(store):
    steps = [
        {"type": "rename_columns", "renames": [{"column": old, "to": new}]}
        for old, new in [("d", "z"), ("z", "d")] * 300
    ]
    case = {"inputs": {"u": SQL["inputs"]["u"]}, "settings": {"steps": steps}}
    [made] = _derived(store, "prepare", case)
    assert _described(made) == {"a": "u.a", "d": "u.d", "e": "u.e"}
