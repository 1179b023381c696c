"""Skipping rests on these: other content must never have the same digest."""

import duckdb
import pytest

from flowstudio.core.schema import Column
from flowstudio.engines.queries import measure


def digests(kind, values):
    column = Column(name="v", type=kind)
    query = f"SELECT unnest([{values}]::{column.parsed_type.sql()}[]) AS v"
    with duckdb.connect() as cursor:
        return measure(cursor, query, (column,)).digests


@pytest.mark.parametrize(
    ("kind", "one", "other"),
    [
        ("boolean", "true, false, false", "false, true, false"),
        ("integer", "1, 2", "2, 1"),
        ("integer", "", "NULL"),
        ("integer", "0", "NULL"),
        ("string", "''", "NULL"),
        ("string", "'ab', 'c'", "'a', 'bc'"),
        ("float", "'0.0'", "'-0.0'"),
        ("decimal(38,0)", "'18446744073709551616'", "'1'"),
        ("decimal(38,0)", "'18446744073709551617'", "'0'"),
        ("decimal(38,0)", "'-1'", "'0'"),
        ("decimal(18,2)", "'-0.01'", "'0'"),
        ("integer", "-1", "0"),
        ("integer", "4294967296", "1"),
        ("list(integer)", "[]", "NULL"),
        ("list(list(integer))", "[[1], [2]]", "[[1, 2]]"),
        ("list(string)", "['a, b']", "['a', 'b']"),
        ("list(string)", "['NULL']", "[NULL]"),
    ],
)
def test_other_content_has_another_digest(kind, one, other):
    assert digests(kind, one) == digests(kind, one) != digests(kind, other)
