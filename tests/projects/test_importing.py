"""Previews with questions, the column of file names, and errors that carry their remedy."""

import json

import pytest
import xlsxwriter

from flowstudio.storage.readers.glancing import SAMPLE_BYTES

MARCH, APRIL = "id,amount\n1,5\n", "note,id,Amount (EUR)\nlate,2,7\n"


def preview(studio, status=200, draft=None, **settings):
    source = {"type": "files", "path": str(studio.folder / "in"), **settings}
    return studio.post("source-preview/", {"source": source, "rows": 10, **(draft or {})}, status)


def apply_sales(studio, **settings):
    datasets = {"sales": {"source": {"type": "files", "path": "in", **settings}}, "copy": None}
    recipes = {"compute_copy": {"type": "sync", "inputs": ["sales"], "outputs": ["copy"]}}
    studio.apply(json.dumps({"format": 1, "key": "shop", "datasets": datasets, "recipes": recipes}))


DOUBTS = {
    "date order": ("a\n03/04/2024\n", "Month first: 4 March", [["2024-03-04"]]),
    "thousands": ('a\n"1,234"\n', "The comma marks thousands: 1234", [["1234"]]),
    "decimals": ("a;b\n1.234;x\n", "The point marks decimals", [["1.234", "x"]]),
    "separator": ("a;b,c\nx;y,z\n", "Commas", [["x;y", "z"]]),
    "header": ("Staff\nname,city\nAnn,Oslo\n", "Line 2: name, city", [["Ann", "Oslo"]]),
    "encoding": (b"a\n" + "Привет".encode("cp1251"), "Cyrillic", [["Привет"]]),
    "total": ("a,b\nx,1\ny,2\nTotal,3\n", "Drop the totals row", [["x", "1"], ["y", "2"]]),
    "no total": ("a,b\nx,1\nTotal,3\n", "Keep it", [["x", "1"], ["Total", "3"]]),
}


@pytest.mark.parametrize(("content", "label", "rows"), DOUBTS.values(), ids=DOUBTS)
def test_an_answer_settles_its_question(shop, content, label, rows):
    shop.write("in/a.csv", "").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    asked = preview(shop)
    [question] = asked["questions"]
    assert question["warnings"] == asked["warnings"]
    assert "a.csv" in question["reason"] and "_" not in question["reason"]
    choices = {each["label"]: each["settings"] for each in question["choices"]}
    answered = preview(shop, **choices[label])
    assert (answered["rows"], answered["warnings"]) == (rows, [])


def test_a_workbook_tells_its_sheets_also_once_one_is_chosen(shop):
    with xlsxwriter.Workbook(shop.write("in/a.xlsx", "")) as book:
        for name in ("March", "April"):
            book.add_worksheet(name).write_column(0, 0, ["month", name])
    [question] = preview(shop)["questions"]
    answered = preview(shop, **question["choices"][1]["settings"])
    assert (answered["sheets"], answered["rows"]) == (["March", "April"], [["April"]])


def test_a_stored_copy_asks_once_for_all_its_columns(studio):
    studio.write("in/a.csv", "a,b\n03/04/2024,05/06/2024\n")
    apply_sales(studio)
    for _ in range(2):
        [question] = studio.post(f"items/{studio.id('sales')}/search/")["questions"]
        assert question["text"] == "Which date is 03/04/2024?"
        assert len(question["warnings"]) == 2


def test_a_sample_reads_only_the_beginning_and_says_so(shop):
    shop.write("in/a.csv", "day,n\n" + "03/04/2024,1\n" * (SAMPLE_BYTES // 10) + "25/04/2024,x\n")
    quick, whole = preview(shop, draft={"sample": True}), preview(shop)
    assert (quick["sampled"], whole["sampled"]) == (True, False)
    assert [each["type"] for each in quick["columns"]] == ["string", "integer"]
    assert [each["type"] for each in whole["columns"]] == ["date", "string"]
    assert whole["rows"] == [["2024-04-03", "1"]] * 10


def test_the_file_column_names_each_rows_file(studio):
    studio.write("in/march.csv", MARCH)
    studio.write("in/it's/april.csv", "id,amount\n2,7\n")
    apply_sales(studio)
    apply_sales(studio, file_column="file")
    rows = [["2", "7", "it's/april.csv"], ["1", "5", "march.csv"]]
    assert studio.rows("sales") == preview(studio, file_column="file")["rows"] == rows
    assert studio.post("consistency-check/", {"recipes": False})["findings"] == []

    studio.write("in/may.csv", "id,amount,FILE\n3,1,x\n")
    refusal = preview(studio, 422, file_column="file")
    assert refusal["field"] == "source.file_column"
    assert 'may.csv has a column "file" of its own' in refusal["message"]
    read = studio.post(f"items/{studio.id('sales')}/search/", status=422)
    [finding] = studio.post("consistency-check/", {"recipes": False})["findings"]
    assert refusal["message"] == read["message"] and read["message"] in finding["message"]


def test_the_file_column_cannot_be_a_dimension(shop):
    shop.write("in/2024.csv", MARCH)
    draft = {"partitioning": {"dimensions": [{"name": "year", "period": "year"}]}}
    refusal = preview(shop, 422, draft, pattern="%Y.csv", file_column="Year")
    assert refusal["field"] == "source.file_column"


def test_a_missing_column_carries_its_remedy_wherever_it_shows(studio):
    studio.write("in/march.csv", MARCH)
    apply_sales(studio)
    studio.write("in/april.csv", APRIL)
    item = studio.id("sales")
    missing = [{"name": "amount", "file": "april.csv", "candidates": ["Amount (EUR)", "note"]}]
    [activity] = studio.finish(studio.start("copy"))["activities"]
    [finding] = studio.post("consistency-check/", {"recipes": False})["findings"]
    for told in (activity, finding, studio.post(f"items/{item}/search/", status=422)):
        assert told["remedy"] == {"item": item, "missing": missing, "question": None}
    assert preview(studio, draft={"item": item})["missing"] == missing

    columns = studio.nodes()["sales"]["schema"]
    columns[1]["aliases"] = ["Amount (EUR)"]
    tried = preview(studio, draft={"item": item, "columns": columns, "rows_from": ["april.csv"]})
    assert (tried["missing"], tried["rows"]) == ([], [["late", "2", "7"]])


def test_an_unclear_date_in_a_declared_column_carries_its_question(studio):
    studio.write("in/a.csv", "day\n25/04/2024\n")
    apply_sales(studio)
    studio.write("in/a.csv", "day\n03/05/2024\n")
    remedy = studio.post(f"items/{studio.id('sales')}/search/", status=422)["remedy"]
    assert remedy["question"]["choices"][0] == {
        "label": "Day first: 3 May",
        "settings": {"date_order": "dmy"},
    }


def test_a_file_column_that_the_schema_lacks_is_warned_of(studio):
    studio.write("in/march.csv", MARCH)
    apply_sales(studio)
    studio.update("sales", source=studio.nodes()["sales"]["source"] | {"file_column": "file"})
    [warning] = studio.post(f"items/{studio.id('sales')}/search/")["warnings"]
    assert 'The schema lacks "file"' in warning
