import csv
import errno
import io
import json
import math
import zipfile
from datetime import date
from decimal import Decimal
from xml.etree import ElementTree

import pyarrow.parquet as pq
import pytest

from flowstudio.storage import writers
from tests.studio import sql_flow


@pytest.fixture
def export(studio):
    def export(query, kind):
        studio.apply(sql_flow(t=query))
        studio.build()
        return studio.export("t", kind)

    return export


def read_json(data):
    def no_constants(name):
        raise AssertionError(f"{name} is not JSON.")

    return json.loads(data, parse_float=Decimal, parse_constant=no_constants)


def read_sheet(data):
    """Text as it is, numbers as floats, and booleans."""
    sheet = ElementTree.fromstring(
        zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    )
    assert not sheet.findall(".//{*}f"), "The sheet has a formula."
    kinds = {"inlineStr": str, "b": lambda text: text == "1", None: float}
    return [
        [kinds[cell.get("t")]("".join(cell.itertext())) for cell in row]
        for row in sheet.iterfind(".//{*}row")
    ]


def test_csv_keeps_text_and_disarms_formulas(export):
    texts = "['=1+1', '@x', '-2+3', '-1.5', 'a,\"b\"' || chr(10) || 'é']"
    data = export(f'select unnest({texts}) as "=head", -1 as n', "csv")
    assert [*csv.reader(io.StringIO(data.decode()))] == [
        ["'=head", "n"],
        *([text, "-1"] for text in ("'=1+1", "'@x", "'-2+3", "-1.5", 'a,"b"\né')),
    ]


def test_csv_disarms_bytes_too(export):
    assert export("select '=1+1'::blob as b", "csv") == b"b\n'=1+1\n"


def test_a_full_disk_is_named_and_leaves_nothing(shop, monkeypatch):
    def fill(cursor, query, schema, target):
        targets.append(target)
        target.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    targets = []
    monkeypatch.setitem(writers.WRITERS, "csv", fill)
    assert "no room for the export" in shop.get("items/orders/export/", 422)["message"]
    assert not targets[0].exists()


def test_csv_tells_null_from_empty_text(export):
    assert export("select null::text as a, '' as b", "csv") == b'a,b\n,""\n'


def test_json_is_exact(export):
    query = """select 9223372036854775807 as "big ""n'", -0.05::decimal(2,2) as small,
        12345678901234567890.123456789 as long, 'nan'::double as nan, 1e300 as far, '=é"' as text,
        date '2024-02-29' as day, timestamp '2024-02-29 01:02:03.5' as moment,
        timestamptz '2024-02-29 01:02:03Z' as zoned, null::date as nothing, true as yes"""
    assert read_json(export(query, "json")) == [
        {
            "big \"n'": 2**63 - 1,
            "small": Decimal("-0.05"),
            "long": Decimal("12345678901234567890.123456789"),
            "nan": "nan",
            "far": Decimal("1e300"),
            "text": '=é"',
            "day": "2024-02-29",
            "moment": "2024-02-29T01:02:03.5",
            "zoned": "2024-02-29T01:02:03+00:00",
            "nothing": None,
            "yes": True,
        }
    ]


def test_json_spells_nested_values_by_the_same_rules(export):
    query = """select [['inf'::double, null], [], null] as part0, null::struct(a int) as nothing,
        {'a "b"': [timestamp '2024-01-01'], 'c': 0.5::decimal(1,1)} as record,
        map {1: ['x']} as pairs, map {}::map(text, int) as none"""
    assert read_json(export(query, "json")) == [
        {
            "part0": [["inf", None], [], None],
            "nothing": None,
            "record": {'a "b"': ["2024-01-01T00:00:00"], "c": Decimal("0.5")},
            "pairs": {"1": ["x"]},
            "none": {},
        }
    ]


@pytest.mark.parametrize("count", [0, 25_000])
def test_json_has_all_rows_in_order(export, count):
    rows = read_json(export(f"from range({count}) t(n)", "json"))
    assert rows == [{"n": n} for n in range(count)]


def test_parquet_keeps_types_and_text(export):
    query = (
        "select '=1' as s, 1.50 as d, date '2024-02-29' as day, [{'a': 1}] as l, 'nan'::double f"
    )
    [row] = pq.read_table(io.BytesIO(export(query, "parquet"))).to_pylist()
    assert math.isnan(row.pop("f"))
    assert row == {"s": "=1", "d": Decimal("1.50"), "day": date(2024, 2, 29), "l": [{"a": 1}]}


def test_a_sheet_holds_as_text_what_it_cannot_hold_exactly(export):
    cells = {
        "'=1+1'": "=1+1",
        "'<r>a & b</r>'": "<r>a & b</r>",
        "'007'": "007",
        "42": 42.0,
        "9007199254740993": "9007199254740993",
        "1.25": 1.25,
        "'nan'::double": "nan",
        "true": True,
        "date '2024-01-01'": 45292.0,
        "date '1850-01-01'": "1850-01-01",
        "timestamp '2024-01-01 12:00:00'": 45292.5,
        "timestamptz '2024-01-01 12:00:00Z'": "2024-01-01 12:00:00+00",
        "time '06:00:00'": 0.25,
        "time '24:00:00'": "24:00:00",
        "[1, 2]": "[1, 2]",
        "0.1::double + 0.2": 0.30000000000000004,
        "1e-300": 1e-300,
    }
    query = "select " + ", ".join(f'{each} as "={n}"' for n, each in enumerate(cells))
    header, row = read_sheet(export(query, "xlsx"))
    assert (header, row) == ([f"={n}" for n in range(len(cells))], [*cells.values()])


def test_what_a_sheet_cannot_hold_is_not_cut(studio, monkeypatch):
    monkeypatch.setattr(writers, "_XLSX_ROWS", 2)
    studio.apply(sql_flow(long="select repeat('x', 40000) as s", many="from range(3)"))
    studio.build()
    assert "40,000 characters" in studio.get("items/long/export/", 422, format="xlsx")["message"]
    assert "A sheet holds 2 rows" in studio.get("items/many/export/", 422, format="xlsx")["message"]


@pytest.mark.parametrize(
    ("path", "kind", "name"),
    [
        ("items/orders/export/", "application/octet-stream", "orders.csv"),
        ("flow-file/", "application/yaml", "shop.yaml"),
    ],
)
def test_a_client_may_ask_for_the_type_that_openapi_names(shop, path, kind, name):
    response = shop.client.head(shop.url(path), headers={"Accept": kind})
    assert (response.status_code, response["Content-Type"]) == (200, kind)
    assert response["Content-Disposition"] == f'attachment; filename="{name}"'
