"""What each type of check finds, on DuckDB alone."""

import pytest
from pydantic import TypeAdapter

from flowstudio.core.data_checks import DataCheck
from flowstudio.core.errors import Broken, DataError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, ProjectSettings
from flowstudio.engines.connections import Sandbox, open_cursor
from flowstudio.engines.data_checks import SAMPLE_ROWS, fitted, measure
from flowstudio.engines.queries import bind

ROWS = """
SELECT id::BIGINT AS id, "a ""b", x::DOUBLE AS x, price::DECIMAL(30, 20) AS price, day::DATE AS day
FROM (VALUES
  (1, 'it''s', '1', '0.1', '2024-01-01'),
  (2, 'b', 'nan', '0.10000000000000000001', '2024-02-01'),
  (3, 'b', 'nan', NULL, NULL),
  (4, NULL, NULL, '0', '2023-12-31'),
  (5, NULL, '-inf', '0', '2024-01-01')
) AS t(id, "a ""b", x, price, day)"""
OTHER = (
    """SELECT n::BIGINT AS n, label FROM (VALUES (1, 'it''s'), (2, 'c'), (NULL, 'b')) t(n, label)"""
)
TEXT = 'a "b'


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    sandbox = Sandbox(folder, folder / "spill", "200MB")

    def run(*checks, query=ROWS):
        with open_cursor(sandbox) as cursor:
            item, other = (
                Item(kind="dataset", id=name, name=name, schema=bind(cursor, rows))
                for name, rows in (("own", query), ("other", OTHER))
            )
            flow = Flow.of(ProjectSettings(name="p", variables={"top": 3}), [item, other])
            parsed = TypeAdapter(list[DataCheck]).validate_python(checks)
            tests = {n: fitted(sandbox, flow, item, each) for n, each in enumerate(parsed)}
            if isinstance(tests[0], Broken):
                return tests[0]
            return [*measure(cursor, query, tests, dict.fromkeys(tests, OTHER)).values()]

    return run


def present(columns, theirs):
    return {"type": "present_in", "columns": columns, "dataset": "other", "dataset_columns": theirs}


@pytest.mark.parametrize(
    ("check", "ids"),
    [
        ({"type": "not_null", "columns": ["x"]}, [4]),
        ({"type": "not_null", "columns": [TEXT, "day"]}, [3, 4, 5]),
        ({"type": "unique", "columns": ["id"]}, []),
        ({"type": "unique", "columns": [TEXT]}, [2, 3]),
        ({"type": "unique", "columns": ["x"]}, [2, 3]),
        ({"type": "unique", "columns": ["price", "day"]}, []),
        ({"type": "range", "column": "x", "min": 0}, [2, 3, 5]),
        ({"type": "range", "column": "price", "max": 0.1}, [2]),
        ({"type": "range", "column": "id", "min": 1.5, "max": "${top}"}, [1, 4, 5]),
        ({"type": "range", "column": "day", "min": "2024-01-01", "max": "2024-01-31"}, [2, 4]),
        ({"type": "allowed_values", "column": TEXT, "values": ["it's", None]}, [2, 3]),
        ({"type": "allowed_values", "column": "x", "values": [1]}, [2, 3, 5]),
        (present(["id"], ["n"]), [3, 4, 5]),
        (present([TEXT], ["label"]), []),
        (present(["id", TEXT], ["n", "label"]), [2, 3]),
        ({"type": "formula", "formula": "price < ${top} -- a remark"}, [3]),
    ],
)
def test_the_offending_rows(run, check, ids):
    [found] = run(check)
    assert (found.number, sorted(int(row[0]) for row in found.sample)) == (len(ids), ids)


def test_a_formula_over_the_whole_dataset(run):
    formulas = ("sum(id) = 15", "max(id) < 5", "min(id) > NULL", "true")
    found = run(*({"type": "formula", "over": "dataset", "formula": each} for each in formulas))
    assert [each.number for each in found] == [False, True, True, False]


@pytest.mark.parametrize(
    ("check", "field", "said"),
    [
        ({"type": "unique", "columns": ["id", "prize"]}, "columns.1", 'Did you mean "price"'),
        ({"type": "range", "column": TEXT, "min": 1}, "column", "numbers, dates and times"),
        ({"type": "range", "column": "day", "min": "soon"}, "min", "2024-12-31"),
        ({"type": "range", "column": "id", "min": 10, "max": 9}, "max", "below the minimum"),
        ({"type": "row_count", "min": "${tip}"}, "min", "no variable tip"),
        ({"type": "row_count", "max": 1.5}, "max", "not a whole number"),
        (present(["id"], ["label"]), "dataset_columns.0", "Convert one"),
        ({"type": "formula", "formula": "id"}, "formula", "true or false"),
        ({"type": "formula", "formula": "sum(id) > 1"}, "formula", "whole dataset"),
        ({"type": "formula", "formula": "id IN (SELECT 1)"}, "formula", "cannot contain a query"),
    ],
)
def test_a_misfit_names_its_field(run, check, field, said):
    error = run(check)
    assert error.field == field
    assert said in error.message


def test_a_formula_that_fails_on_the_data_spares_the_other_checks(run):
    bad = {"type": "formula", "formula": '"a ""b"::INT > 0'}
    error, nulls = run(bad, {"type": "not_null", "columns": ["x"]})
    assert isinstance(error, DataError)
    assert nulls.number == 1


def test_the_sample_is_bounded_and_the_count_is_not(run):
    query = "SELECT range AS n, repeat('x', 900) AS long FROM range(5000)"
    [found] = run({"type": "range", "column": "n", "max": -1}, query=query)
    assert (found.number, len(found.sample), len(found.sample[0][1])) == (5000, SAMPLE_ROWS, 500)
