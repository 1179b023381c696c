import duckdb
import pytest

from flowstudio.core.schema import Column, difference, updated
from flowstudio.core.types import parse_type, type_from_duckdb


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        *((each, each) for each in ("string", "integer", "float", "boolean", "binary")),
        *((each, each) for each in ("date", "time", "timestamp", "timestamptz")),
        ("DECIMAL( 38 , 0 )", "decimal(38,0)"),
        ("list(list(Integer))", "list(list(integer))"),
        ("map(string,decimal(5,2))", "map(string, decimal(5,2))"),
        ('struct("a" date,"b ""c""" list(float))', 'struct(a date, "b ""c""" list(float))'),
        ("struct(select integer, größe string)", "struct(select integer, größe string)"),
    ],
)
def test_a_type_is_printed_one_way_and_survives_duckdb(written, printed):
    parsed = parse_type(written)
    assert str(parsed) == printed
    assert parse_type(printed) == parsed
    assert type_from_duckdb(duckdb.sql(f"SELECT NULL::{parsed.sql()}").types[0]) == parsed


@pytest.mark.parametrize(
    "written",
    [
        *("", "int", "string(5)", "integer; drop table t", "list", "list()", "list(date, date)"),
        *("decimal", "decimal(39,0)", "decimal(0,0)", "decimal(2,3)", "decimal(5,-1)"),
        *("map(string)", "struct(a)", "struct(a date, A date)", "list(date"),
        pytest.param("list(" * 5000 + "date" + ")" * 5000, id="deep"),
    ],
)
def test_what_is_no_type(written):
    with pytest.raises(ValueError, match="is not a type"):
        parse_type(written)


def _schema(**types):
    return tuple(Column(name=name, type=kind) for name, kind in types.items())


def test_a_difference_names_every_column():
    before = _schema(a="integer", b="string", gone="date")
    after = _schema(b="string", a="float", new="date")
    assert str(difference(before, after)) == (
        "adds new; removes gone; turns a from integer to float; reorders the columns"
    )
    assert difference(before, tuple(each.but(description="Hi") for each in before)) is None


def test_an_update_keeps_what_users_wrote():
    old = Column(name="a", type="integer", description="Hi", aliases=("b",), optional=True)
    assert updated((old,), _schema(a="float", c="date")) == (
        old.but(type="float"),
        Column(name="c", type="date"),
    )
