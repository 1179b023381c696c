"""JSON and JSON Lines."""

import gzip
import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from flowstudio.core import limits
from flowstudio.storage.readers.json_records import scanner
from tests.readers.helpers import MANY, columns, load, refusal

RECORDS = [{"id": 1, "city": "Köln"}, {"city": 'a "b"\n', "id": -25}]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in RECORDS)
SAVED = {
    "array": json.dumps(RECORDS),
    "indented": json.dumps(RECORDS, indent=2).replace("\n", "\r\n"),
    "wrapped": json.dumps({"rows": RECORDS}),
    "wrapped twice": json.dumps({"data": {"rows": RECORDS}}, indent=1),
    "lines": LINES,
    "blank lines and CR": LINES.replace("\n", "\r\r"),
    "objects in a row": "".join(json.dumps(each, indent=1) for each in RECORDS),
    "pages": "\n".join(json.dumps([each]) for each in RECORDS),
    "last comma": json.dumps(RECORDS)[:-1] + ",]",
    "marked": LINES.encode("utf-8-sig"),
    "utf-16": LINES.encode("utf-16"),
    "utf-16 unmarked": LINES.encode("utf-16-be"),
    "cp1252": LINES.encode("cp1252"),
    "gzip": gzip.compress(LINES.encode()),
}


def of_values(*texts):
    return "".join(f'{{"a": {text}}}\n' for text in texts)


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_the_same_records_however_they_are_saved(content):
    result = load(content)
    assert (result.names, result.types) == (["id", "city"], ["integer", "string"])
    assert (result.rows, result.warnings) == ([(1, "Köln"), (-25, 'a "b"\n')], ())


@pytest.mark.parametrize("chunk", [1, 3, 7])
def test_a_value_may_lie_across_any_two_chunks(monkeypatch, chunk):
    monkeypatch.setattr(scanner, "_CHUNK", chunk)
    numbers = [12345.678 * n for n in range(1, 30)]
    assert load(json.dumps(numbers), name="a.json").values == numbers
    assert load(SAVED["wrapped twice"]).values == [1, -25]
    assert "line 31:" in refusal(of_values(*["true"] * 30, "tru"))


def test_keys_and_types_come_from_the_whole_file():
    result = load(of_values(*[1] * MANY) + '{"b": "x", "a": 2.6}\n{}')
    assert (result.names, result.types) == (["a", "b"], ["float", "string"])
    assert result.rows[-3:] == [(1, None), (2.6, "x"), (None, None)]


@pytest.mark.parametrize(
    ("texts", "kind", "values"),
    [
        (["9007199254740993", "null"], "integer", [9007199254740993, None]),
        (["123456789012345678901234567890"], "string", ["123456789012345678901234567890"]),
        (["0.12345678901234567891"], "decimal(38,20)", [Decimal("0.12345678901234567891")]),
        (["9007199254740993", "0.5"], "decimal(38,1)", [9007199254740993, Decimal("0.5")]),
        (["1e400"], "string", ["1e400"]),
        (["1.234", "2E3", '"N/A"', '""'], "float", [1.234, 2000, None, None]),
        (["1", "Infinity", '"-inf"'], "float", [1, float("inf"), float("-inf")]),
        (['"007"', '"12"'], "string", ["007", "12"]),
        (['"12"', '""', '"NA"'], "string", ["12", "", "NA"]),
        (['"true"'], "string", ["true"]),
        (["true", "false"], "boolean", [True, False]),
        (['"2024-01-31"', "null"], "date", [date(2024, 1, 31), None]),
        (['"2024-01-31T10:00:00"'], "timestamp", [datetime(2024, 1, 31, 10)]),
        (['"2024-01-31"', '"soon"'], "string", ["2024-01-31", "soon"]),
        (["1.50", '"x"', "true", "[1]"], "string", ["1.50", "x", "true", "[1]"]),
        (["null"], "string", [None]),
        (["[1, null]", "[]", "null"], "list(integer)", [[1, None], [], None]),
        (
            ['{"x": 1}', '{"y z": ["007"], "x": 1.5}'],
            'struct(x float, "y z" list(string))',
            [{"x": 1, "y z": None}, {"x": 1.5, "y z": ["007"]}],
        ),
        (["[1]", '["é"]'], "string", ["[1]", '["é"]']),
        (['{"x": 1, "X": 2}'], "string", ['{"x": 1, "X": 2}']),
        (['{"x": 1, "x": 2}'], "string", ['{"x": 1, "x": 2}']),
        (["[0.12345678901234567891]"], "string", ["[0.12345678901234567891]"]),
        (["{}"], "string", ["{}"]),
    ],
)
def test_types(texts, kind, values):
    result = load(of_values(*texts))
    assert (result.types, result.values) == ([kind], values)


def test_settings_change_no_number():
    assert load(of_values("1.234"), decimal_mark=",").values == [1.234]
    assert load(of_values("1.50", "[1]"), infer_types=False).values == ["1.50", "[1]"]


def test_declared_types_take_what_they_hold_exactly():
    assert load(of_values('"007"', "12.0"), schema=columns(a="integer")).values == [7, 12]
    wanted = columns(a="struct(d date, p decimal(30,20), more string)")
    [row] = load(of_values('{"p": 0.1, "d": "2024-01-31"}'), schema=wanted).values
    assert row == {"d": date(2024, 1, 31), "p": Decimal("0.1"), "more": None}
    pairs = load(of_values('{"k": 1}'), schema=columns(a="map(string, integer)")).values
    assert pairs == [[("k", 1)]]


@pytest.mark.parametrize(
    ("good", "bad", "kind"),
    [
        ("1", "2.6", "integer"),
        ("[1]", "[2.6]", "list(integer)"),
        ("[1]", '"x"', "list(integer)"),
        ("[1.5]", "[1.55]", "list(decimal(5,1))"),
        ("[1.5]", "[123456]", "list(decimal(5,1))"),
        ('{"x": 1}', '{"x": 1, "y": 2}', "struct(x integer)"),
    ],
)
def test_a_misfit_names_its_line(good, bad, kind):
    message = refusal("\n" + of_values(good, good, bad), schema=columns(a=kind))
    assert message.startswith("1.csv, line 4: in record 3,")


def test_like_keys_are_told_apart_the_same_way_in_every_file():
    result = load('{"id": 1, "ID": 2, "id": 3}', '{"ID": 5, "id": 4, "id": 6}')
    assert result.names == ["id", "ID_3", "id_2"]
    assert result.rows == [(1, 2, 3), (4, 5, 6)]
    assert result.warns("differ only in letter case")


def test_one_object():
    assert load('{"id": 1, "tags": []}').rows == [(1, [])]
    wrapper = load('{"page": 1, "rows": [{"a": 1}, {"a": 2}]}')
    assert wrapper.values == [1, 2]
    assert wrapper.warns('under "rows"', 'left out: "page"')
    assert load('{"a": [{"x": 1}], "b": [{"x": 2}]}').warns("one row", '"a", "b"')
    assert load('{"a": {"0": 1, "1": 2}}').warns("one row", "by columns")
    order = '{"id": 1, "items": [{"x": 1}]}\n'
    assert load(order, name="a.jsonl").names == load(order * 2).names == ["id", "items"]


def test_records_that_are_no_objects():
    assert (load("[1, 2]").names, load("[1, 2]").values) == (["value"], [1, 2])
    assert "line 2: a record must be an object" in refusal('[{"a": 1},\n5]')
    assert "line 2: a record must be an object" in refusal('["a"]\n[1]\n', name="a.jsonl")


def test_a_file_without_records_has_no_rows():
    assert load("[]", schema=columns(a="date")).rows == []
    result = load('{"rows": []}', of_values(1))
    assert (result.values, result.detection.schema[0].optional) == ([1], False)
    assert "no records" in refusal("[]")
    assert "only empty records" in refusal("[{}]")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{"a": 1}\n\n{"a": x}\n', "line 3: this is not valid JSON: a value is expected"),
        ("[\n{'a': 1}]", "line 2: this is not valid JSON: a key in double quotes"),
        ('[{"a": 1}\n{"a": 2}]', "line 2: this is not valid JSON: a comma"),
        ('[{"a": 1},\n{"a": "x', "line 2: the JSON stops"),
        ('[{"a": 1},\n{"a": 2}', "line 2: the JSON stops"),
        ('{"a": "x"}\n{"a": "\\ud83d"}', "line 2: a text has half of a character"),
        (of_values(1, "[" * 70 + "]" * 70), "line 2 has values nested more than"),
        (of_values(1, "[" * 100_000), "line 2 has values nested more than"),
        (" ", "is empty"),
    ],
    ids=range(9),
)
def test_errors(content, words):
    assert words in refusal(content, name="a.json")


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_COLUMNS", 3)
    assert "the limit is 3" in refusal("".join(f'{{"k{n}": 1}}\n' for n in range(5)))
    monkeypatch.setattr(limits, "MAX_CELL_CHARACTERS", 100)
    assert "line 2 has a value of more than 100" in refusal(of_values(1, f'"{"x" * 300}"'))
