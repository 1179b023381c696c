"""The product's main job, by mouse alone, with Redis and without."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.services import Studio, pausing, redis_server

pytestmark = pytest.mark.every

ORDERS = "id,customer_id,amount\n1,1,10\n2,1,5\n3,2,7\n4,3,20\n"
CUSTOMERS = "id,country\n1,Norway\n2,Italy\n3,Norway\n"


@pytest.fixture(
    params=["Redis and a worker process", pytest.param("no Redis", marks=pytest.mark.every)]
)
def served(request, tmp_path):
    if request.param == "no Redis":
        yield request.getfixturevalue("studio")
        return
    with ExitStack() as stack:
        url = stack.enter_context(redis_server())
        studio = stack.enter_context(Studio(tmp_path, REDIS_URL=url)).serve("--workers", "0")
        assert "processes on Redis" in studio.worker().output()
        yield studio


def test_upload_join_group_build_edit_and_rebuild(served, new_tab):
    tab = new_tab(served)
    page = tab.page
    tab.click("New project")
    page.get_by_label("Name").fill("Monthly sales")
    tab.click("Create")
    expect(page.get_by_text("Drop a CSV, Excel, JSON or Parquet file here")).to_be_visible()
    tab.add_file("orders.csv", ORDERS, at=(120, 200))
    tab.expect_states(orders="source")
    tab.add_file("customers.csv", CUSTOMERS, at=(120, 340))

    tab.menu("orders", "Add recipe", "Join")
    tab.choose("Add input", "customers")
    expect(page.get_by_role("combobox", name="Left column")).to_have_value("customer_id")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("4 rows, 5 columns")
    page.get_by_role("combobox", name="Output name").fill("sales")
    tab.click("Create")

    tab.menu("sales", "Add recipe", "Group")
    tab.choose("Keys", "country")
    page.keyboard.press("Escape")
    tab.click("Add aggregate")
    tab.choose("Column", "amount")
    page.get_by_label("Output column").last.fill("revenue")
    tab.expect_rows([["Italy", "1", "7"], ["Norway", "3", "35"]])
    page.get_by_role("combobox", name="Output name").fill("totals")
    tab.click("Create")

    tab.menu("totals", "Add recipe", "SQL")
    tab.write_query(f"select * from totals where {pausing(3000)} order by revenue desc")
    page.get_by_role("combobox", name="Output name").fill("report")
    tab.click("Create")
    tab.expect_states(sales="never_built", totals="never_built", report="never_built")

    other = new_tab(served, "monthly_sales")
    tab.start_build("report", plan=["sales", "totals", "report"])
    for each in (tab, other):
        each.expect_states(compute_report="running")
        expect(each.drawer.locator("[data-state=running]")).to_contain_text("report")
    for each in (tab, other):
        each.expect_states(sales="up_to_date", totals="up_to_date", report="up_to_date")
    expect(tab.drawer).to_contain_text("Done · 3 activities")
    tab.menu("report", "Explore")
    tab.expect_rows([["Norway", "3", "35"], ["Italy", "1", "7"]])
    page.go_back()

    tab.node("compute_totals").dblclick()
    tab.choose("Function", "Maximum")
    tab.expect_rows([["Italy", "1", "7"], ["Norway", "3", "20"]])
    tab.click("Save")
    other.expect_states(totals="outdated", report="outdated", sales="up_to_date")
    tab.click("Back to the Flow", "link")
    tab.expect_states(totals="outdated", report="outdated", sales="up_to_date")
    tab.start_build("report", plan=["totals", "report"])
    expect(tab.drawer).to_contain_text("Done · 2 activities")
    tab.expect_states(sales="up_to_date", totals="up_to_date", report="up_to_date")
    tab.menu("report", "Explore")
    tab.expect_rows([["Norway", "3", "20"], ["Italy", "1", "7"]])
