from uuid import uuid4

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

BY_DAY = {"dimensions": [{"name": "day", "period": "day"}]}
SALES = "sold,country,n\n2024-03-01,FR,1\n2024-03-01,IT,2\n2024-03-02,FR,3\n2024-04-01,FR,4\n"


def folder_of(studio, files):
    folder = studio.folder / uuid4().hex[:8] / "logs"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def dated_folder(studio, *days):
    files = {f"2024/03/{day:02}/part.csv": f"n\n{day}\n" for day in days}
    return folder_of(studio, files | {"old/notes.csv": "n\n99\n"})


def logs(studio, *days):
    source = {"type": "files", "path": str(dated_folder(studio, *days))}
    return {"source": source | {"pattern": "%Y/%M/%D/*.csv"}, "partitioning": BY_DAY}


def sales(studio):
    return {"source": {"type": "files", "path": str(folder_of(studio, {"sales.csv": SALES}))}}


def node(studio, key, name):
    flow = studio.api("GET", f"projects/{key}/flow/")
    return next(each for each in flow["items"] + flow["recipes"] if each["name"] == name)


def open_settings(tab, name):
    tab.node(name).dblclick()
    tab.click("settings", "tab")


def save(tab):
    tab.click("Save")
    expect(tab.page.get_by_text("Unsaved changes")).to_have_count(0)


def expect_found(tab, rows):
    found = tab.page.get_by_role("table", name="Partitions found").get_by_role("row")
    expect(found).to_have_text(rows)


def test_a_suggested_pattern_is_one_change(studio, new_tab):
    source = {"type": "files", "path": str(dated_folder(studio, 1, 2))}
    key = studio.apply({}, datasets={"logs": {"source": source}})
    before = node(studio, key, "logs")
    tab = new_tab(studio, key)
    open_settings(tab, "logs")
    tab.click("By day: %Y/%M/%D/*.csv")
    expect_found(tab, ["2024-03-011 file", "2024-03-021 file"])
    expect(tab.page.get_by_role("region", name="Partitions")).to_contain_text("old/notes.csv")
    pattern = tab.page.get_by_role("textbox", name="Pattern")
    pattern.fill("%Y/%Q/*/*.csv")
    expect(tab.page.get_by_text("The pattern has %Q")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Save")).to_be_disabled()
    pattern.fill("%Y/%M/*/*.csv")
    expect_found(tab, ["2024-032 files"])
    expect(tab.page.get_by_text("The column month is added")).to_be_visible()
    tab.click("data", "tab")
    expect(tab.dialog).to_contain_text("Leave without saving?")
    tab.click("Cancel")
    save(tab)
    assert studio.rows(key, "logs") == [{"n": 1, "month": "2024-03"}, {"n": 2, "month": "2024-03"}]
    studio.api("POST", f"projects/{key}/undo/")
    assert node(studio, key, "logs") == before


def test_a_folder_of_dated_folders_is_added_with_a_pattern(studio, new_tab):
    key = studio.apply({})
    tab = new_tab(studio, key)
    tab.click("Dataset")
    tab.follow("Files on the server")
    tab.dialog.get_by_role("textbox", name="Path").fill(str(dated_folder(studio, 1, 2)))
    expect_found(tab, ["2024-03-011 file", "2024-03-021 file"])
    expect(tab.dialog).to_contain_text("Found 2 files with 2 columns")
    tab.click("Add dataset")
    expect(tab.node("logs")).to_be_visible()
    assert studio.rows(key, "logs") == [
        {"n": 1, "day": "2024-03-01"},
        {"n": 2, "day": "2024-03-02"},
    ]


def test_by_two_columns(studio, new_tab):
    key = studio.apply({}, datasets={"sales": sales(studio)})
    tab = new_tab(studio, key)
    open_settings(tab, "sales")
    tab.click("By day of sold")
    tab.click("By country")
    tab.choose("One partition for each", "Month", tab.page.get_by_role("group", name="Dimension 1"))
    expect_found(tab, ["2024-03 · FR2 rows", "2024-03 · IT1 row", "2024-04 · FR1 row"])
    tab.page.get_by_label("Treat missing partitions as empty").check()
    save(tab)
    assert node(studio, key, "sales")["partitioning"] == {
        "dimensions": [
            {"name": "month", "period": "month", "column": "sold"},
            {"name": "country", "period": None, "column": "country"},
        ],
        "missing_as_empty": True,
    }


def test_a_dependency_is_tried_saved_copied_and_dropped(studio, new_tab):
    key = studio.apply({}, datasets={"logs": logs(studio, 1, 3, 4, 5)})
    tab = new_tab(studio, key)
    tab.menu("logs", "Add recipe", "SQL")
    tab.write_query("select sum(n) as total, '")
    tab.page.keyboard.type("${p")
    tab.page.get_by_role("option", name="${partition.day}").click()
    tab.page.keyboard.type("' as upto from logs")
    tab.expect_rows([["5", "2024-03-05"]])

    which = tab.page.get_by_role("combobox", name="Which day of logs")
    expect(which).to_have_value("The same day (default)")
    tab.choose("Which day of logs", "What a Python function returns")
    code = tab.page.get_by_role("textbox", name="Python function")
    code.fill("def reads(partition):\n    return partition['week']")
    expect(tab.page.get_by_role("group", name="day of logs")).to_contain_text("line 2: KeyError")
    tab.choose("Which day of logs", "A range of time")
    tab.page.get_by_role("textbox", name="From", exact=True).fill("1")
    tester = tab.page.get_by_role("group", name="Tester")
    expect(tester.get_by_role("group", name="Reads")).to_contain_text("2024-03-04 to 2024-03-05")
    tab.choose("Try it for", "2024-03-04")
    tab.expect_rows([["7", "2024-03-04"]])
    tab.page.get_by_role("combobox", name="Partition", exact=True).fill("2024-03-03")
    expect(tester.get_by_role("group", name="Missing")).to_have_text("Missing2024-03-02")

    tab.click("Create")
    tab.menu("compute_logs_query", "Duplicate")
    expect(tab.node("logs_query_copy")).to_be_visible()
    [given] = node(studio, key, "compute_logs_query_copy")["dependencies"].values()
    assert (given["day"]["from"], given["day"]["to"]) == ("1 days", "0 days")
    [dimension] = node(studio, key, "logs_query_copy")["partitioning"]["dimensions"]
    assert dimension["period"] == "day"

    open_settings(tab, "logs")
    tab.page.get_by_role("switch", name="Partitioned").uncheck()
    expect(tab.page.get_by_text("compute_logs_query loses its choice")).to_be_visible()
    save(tab)
    assert node(studio, key, "compute_logs_query")["dependencies"] == {}
    assert [each["name"] for each in node(studio, key, "logs")["schema"]] == ["n"]


def test_a_sync_redispatches(studio, new_tab):
    key = studio.apply({}, datasets={"sales": sales(studio)})
    tab = new_tab(studio, key)
    tab.menu("sales", "Add recipe", "Sync")
    tab.page.get_by_label("Split the rows into partitions").check()
    expect_found(tab, ["2024-03-012 rows", "2024-03-021 row", "2024-04-011 row"])
    tab.choose("One partition for each", "Hour")
    expect(tab.page.get_by_role("region", name="Partitions")).to_contain_text("not tell the hour")
    tab.choose("Column to split by", "country")
    expect_found(tab, ["FR3 rows", "IT1 row"])
    tab.click("Create")
    expect(tab.node("sales_copy")).to_be_visible()
    assert studio.ended(key, studio.build(key, "sales_copy", partitions="*"))["state"] == "done"
    listed = studio.api("GET", f"projects/{key}/items/sales_copy/partitions/")["partitions"]
    assert [each["id"] for each in listed] == ["FR", "IT"]
