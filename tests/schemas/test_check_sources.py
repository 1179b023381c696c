import gzip

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from flowstudio.storage.readers import glancing
from tests.partitions.flows import by, files, flow


@pytest.fixture(autouse=True)
def small_samples(monkeypatch):
    monkeypatch.setattr(glancing, "SAMPLE_BYTES", 1001)
    monkeypatch.setattr(glancing, "SAMPLE_ROWS", 100)


def declare(studio, path, *columns, **more):
    schema = [
        dict(zip(("name", "type"), each.split(), strict=True)) if isinstance(each, str) else each
        for each in columns
    ]
    studio.apply(flow(src=files(path) | {"schema": schema} | more))


def verdict(studio, **request):
    findings = studio.post("consistency-check/", request)["findings"]
    assert all(each["kind"] == "definition_data" for each in findings)
    return [(each["fix"], each["message"]) for each in findings]


def test_aliases_optional_columns_and_wider_types_agree(studio):
    studio.write("data/a.csv", "ID,town,zip,\n1,Oslo,150,\n")
    studio.write("data/b.csv", "zip,city,id,note\n151,Rome,2,x\n")
    city = {"name": "city", "type": "string", "aliases": ["town"]}
    note = {"name": "note", "type": "string", "optional": True}
    declare(studio, "data", "id float", city, "zip string", note)
    assert verdict(studio) == verdict(studio, slow=True) == []


def test_a_column_that_is_ignored_on_purpose_is_no_finding(studio):
    studio.write("a.csv", "id,Note\n1,x\n")
    declare(studio, "a.csv", "id integer", **files("a.csv", ignored_columns=["note"]))
    assert verdict(studio) == []
    studio.update("src", source=studio.nodes()["src"]["source"] | {"ignored_columns": []})
    assert 'has the column "Note"' in verdict(studio)[0][1]


def test_a_missing_column_does_not_hide_a_misfit(studio):
    studio.write("a.csv", "id,town\n1,Oslo\n2.5,Rome\n")
    declare(studio, "a.csv", "id integer", "city string")
    [(fix, message)] = verdict(studio)
    assert fix == "propagate"
    assert 'lacks the column "city". a.csv has the column "town"' in message
    assert 'line 3: "2.5" in the column "id"' in message


def test_what_detection_cannot_mend_is_to_be_opened(studio):
    file = studio.write("a.csv", "id\n2.5\n")
    declare(studio, "a.csv", {"name": "id", "type": "integer", "keep_type": True})
    assert verdict(studio)[0][0] == "open"
    file.write_bytes(b"\x1f\x8b damaged")
    assert "damaged" in verdict(studio)[0][1]
    file.unlink()
    [(fix, message)] = verdict(studio)
    assert (fix, message.startswith("It cannot be read.")) == ("open", True)


@pytest.mark.parametrize(
    "packed",
    [
        str.encode,
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.replace("\n", "\r\n").encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_only_the_slow_check_finds_a_late_misfit(studio, packed):
    rows = "".join(f'{n},"é\n\n\né, ""{n}"""\n' for n in range(200))
    (studio.folder / "a.csv").write_bytes(packed(f"Title\n\nid,café\n{rows}oops,x\n"))
    declare(studio, "a.csv", {"name": "id", "type": "integer", "keep_type": False}, "café string")
    assert (verdict(studio), studio.post("consistency-check/")["sampled"]) == ([], 1)
    [(fix, message)] = verdict(studio, slow=True)
    assert message.startswith('a.csv, line 804: "oops" in the column "id"')
    assert (fix, verdict(studio)) == ("propagate", [])


def test_parquet_is_sampled_too(studio):
    def write(numbers):
        pq.write_table(pa.table({"n": numbers}), studio.folder / "a.parquet")

    write([*map(float, range(500)), 0.5])
    declare(studio, "a.parquet", "n integer")
    assert verdict(studio) == []
    assert "row 501" in verdict(studio, slow=True)[0][1]
    write([0.5, *map(float, range(500))])
    assert "row 1:" in verdict(studio)[0][1]


def test_a_sample_is_not_blamed_for_what_later_rows_prove(studio):
    rows = "01/02/2024;1.234;1\n" * 100 + "25/02/2024;1.234.567;1\n"
    studio.write("a.csv", f"day;big;n\n{rows}")
    declare(studio, "a.csv", "day date", "big integer", "n integer")
    assert verdict(studio) == verdict(studio, slow=True) == []
    studio.write("a.csv", f"day;big;n\n01/02/2024;1.234;1\n01/02/2024;1.234;x\n{rows}")
    assert 'line 3: "x" in the column "n"' in verdict(studio)[0][1]


def test_every_header_is_read_and_a_paths_column_is_not_missing(studio):
    for day in range(1, 21):
        studio.write(f"days/2024-01-{day:02}.csv", "x,y\n1,2\n" if day in (10, 11) else "x\n1\n")
    source = files("days", pattern="%Y-%M-%D.csv") | by("day")
    declare(studio, "days", "x integer", "day date", **source)
    said = '2024-01-10.csv and 1 more have the column "y", which the schema lacks.'
    assert verdict(studio) == verdict(studio, slow=True) == [("propagate", said)]
