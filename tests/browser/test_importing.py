from playwright.sync_api import expect

MESSY = (
    "Sales report\n\nday;shop;amount\n03/04/2024;Köln;1.200\n05/04/2024;Bonn;300\nTotal;;1.500\n"
)


def test_a_messy_file_is_imported_by_answering_questions(studio, new_tab):
    key = studio.apply({})
    tab = new_tab(studio, key)
    tab.drop("report.csv", MESSY.encode("cp1252"))
    expect(tab.dialog.get_by_role("button", name="Add dataset")).to_be_focused()
    tab.page.keyboard.press("Enter")
    expect(tab.dialog.get_by_label("Header row")).to_have_attribute("placeholder", "Detect (3)")
    tab.click("Drop the totals row")
    tab.click("The point marks thousands: 1200")
    tab.click("Month first: 4 March")
    tab.expect_rows([["2024-03-04", "Köln", "1200"], ["2024-05-04", "Bonn", "300"]])
    tab.click("Day first: 3 April")
    tab.expect_rows([["2024-04-03", "Köln", "1200"], ["2024-04-05", "Bonn", "300"]])
    tab.click("Add dataset")
    tab.expect_states(report="source")
    assert studio.rows(key, "report") == [
        {"day": "2024-04-03", "shop": "Köln", "amount": 1200},
        {"day": "2024-04-05", "shop": "Bonn", "amount": 300},
    ]


def test_the_monthly_routine(studio, new_tab):
    key = studio.apply({"a": "select n from numbers"})
    tab = new_tab(studio, key)
    tab.add_file("sales_03.csv", "shop,amount\nOslo,5\nRome,7\n", at=(200, 480))

    tab.drop("sales_04.csv", "shop,net\nOslo,1\nRome,2\nTotal,3\n", on="sales_03")
    expect(tab.dialog.get_by_label("Add to its files")).to_be_checked()
    tab.click("It is “net”")
    tab.click("Drop the totals row")
    tab.dialog.get_by_label("Add a column with each row's file name").check()
    tab.expect_rows([["Oslo", "1", "sales_04.csv"], ["Rome", "2", "sales_04.csv"]])
    expect(tab.schema_changes).to_have_text(["Addedfile_namestring"])
    tab.click("Add")
    expect(tab.dialog).to_have_count(0)

    tab.drop("sales_04.csv", "shop,net\nOslo,9\n", on="sales_03")
    expect(tab.dialog.get_by_label("Replace only sales_04.csv")).to_be_checked()
    tab.click("Replace")
    expect(tab.dialog).to_have_count(0)
    assert [[*row.values()] for row in studio.rows(key, "sales_03")] == [
        ["Oslo", 5, "sales_03.csv"],
        ["Rome", 7, "sales_03.csv"],
        ["Oslo", 9, "sales_04.csv"],
    ]

    tab.add_file("stock_v1.csv", "n\n1\n", at=(500, 480))
    tab.drop("stock_v2.csv", "n\n1\n", on="stock_v1")
    expect(tab.dialog.get_by_label("Replace its files")).to_be_checked()
    tab.click("Cancel")

    # A file on the server changes without a dialog, so its rename is met in a job.
    (studio.folder / f"{key}.csv").write_text("count\n4\n")
    tab.start_build("a", ["a"])
    tab.drawer.get_by_role("button", name="It is “count”").click()
    expect(tab.drawer).to_contain_text("This is mended in numbers")
    tab.click("Retry")
    tab.expect_states(a="up_to_date")

    tab.node("sales_03").dblclick()
    tab.click("settings", "tab")
    tab.click("Remove sales_03.csv")
    tab.click("Save")
    expect(tab.page.get_by_text("Saved", exact=True)).to_be_visible()
    tab.click("data", "tab")
    tab.expect_rows([["Oslo", "9", "sales_04.csv"]])
