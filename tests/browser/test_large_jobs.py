from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

BY_DAY = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}


@pytest.mark.every
def test_ten_thousand_activities_are_named_searched_and_drawn_a_screenful_at_a_time(
    studio, new_tab
):
    first = date(2000, 1, 1)
    last = first + timedelta(9999)
    query = "select n from numbers where '${partition.day}' <> '2000-01-02' or error('a bad day')"
    key = studio.apply({"daily": query}, datasets={"daily": BY_DAY})
    tab = new_tab(studio, key)
    job = studio.build(key, "daily", partitions=f"{first}/{last}")
    try:
        expect(tab.drawer).to_contain_text("of 10,000 activities")
        expect(tab.drawer.get_by_role("alert")).to_contain_text("daily 2000-01-02 could not be")
        tab.click("Timeline", role="link")
        rows = tab.page.get_by_role("list", name="Activities").get_by_role("listitem")
        expect(tab.page.get_by_role("button", name="1 failed")).to_be_visible()
        tab.click("Abort")
        expect(tab.page.get_by_role("button", name="Retry")).to_be_visible()
    finally:
        studio.api("POST", f"projects/{key}/jobs/{job}/abort/")
    expect(rows.first).to_contain_text(f"daily {first}")
    assert rows.count() < 50
    rows.first.hover()
    tab.page.mouse.wheel(0, 1_000_000)
    expect(rows.last).to_contain_text(f"daily {last}")

    tab.page.get_by_label("Find activities").fill("2024-02-29")
    expect(rows).to_have_count(1)
    tab.click("1 failed")
    expect(tab.page.get_by_text("No activity matches.")).to_be_visible()
    tab.page.get_by_label("Find activities").clear()
    rows.get_by_role("button").click()
    expect(rows.get_by_role("log")).to_contain_text("a bad day")
