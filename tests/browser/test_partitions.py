import csv
import re
from pathlib import Path

import yaml
from playwright.sync_api import expect

from tests.services import pausing

DAY = {"name": "day", "period": "day"}
AWKWARD = "a/b, c|d* \\ ${x} <i>"


def apply(studio, files, dimensions, pattern=None, **queries):
    """The source `events`, and a chain of SQL recipes behind it. Gives the key and its folder."""
    key = studio.apply({})
    (folder := studio.folder / key).mkdir()
    for name, rows in files.items():
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    source = {"type": "files", "path": key, "pattern": pattern}
    datasets = {"events": {"source": source}} | {name: {} for name in queries}
    recipes = {}
    for read, (name, query) in zip(datasets, queries.items(), strict=False):
        recipe = {"type": "sql", "inputs": [read], "outputs": [name], "settings": {"query": query}}
        if name == "month_to_date":
            recipe["dependencies"] = {read: {"day": {"function": "since_month_start"}}}
        recipes[f"compute_{name}"] = recipe
    for dataset in datasets.values():
        dataset["partitioning"] = {"dimensions": dimensions}
    flow = {"format": 1, "key": key, "datasets": datasets, "recipes": recipes}
    (studio.folder / f"{key}.yaml").write_text(yaml.safe_dump(flow))
    result = studio.run("apply", f"{key}.yaml")
    assert result.returncode == 0, result.stderr
    return key, folder


def apply_days(studio, days, **queries):
    """One file for each of these days of March 2026, whose one row has the day's number."""
    files = {f"{march(day)}.csv": [["n"], [day]] for day in days}
    return apply(studio, files, [DAY], "%Y-%M-%D.csv", **queries)


def march(day):
    return f"2026-03-{day:02}"


def cell(tab, label):
    return tab.page.get_by_role("gridcell", name=f"{label}:")


def expect_days(tab, **days):
    for state, numbers in days.items():
        for day in numbers:
            expect(cell(tab, march(day))).to_have_attribute("data-state", state)


def expect_selected(tab, days):
    expect(tab.page.get_by_role("gridcell", selected=True)).to_have_text(
        [re.compile(f"^{day}") for day in days]
    )


def for_selection(tab, name):
    tab.page.get_by_role("group", name="For the selection").get_by_role("button", name=name).click()


def test_a_range_builds_through_since_month_start_and_the_calendar_fills(studio, new_tab):
    total = f"select sum(n) as total from daily where {pausing(700)}"
    key, folder = apply_days(studio, range(1, 7), daily="select n from events", month_to_date=total)
    tab = new_tab(studio, key)
    tab.menu("month_to_date", "Partitions")
    expect_days(tab, never_built=range(1, 7))
    tab.page.get_by_role("button", name="Build…", disabled=False).click()
    for name in ("Choose", march(5), march(3), "Done"):
        tab.click(name)
    expect(tab.page.get_by_label("Partitions of")).to_have_value("2026-03-03/2026-03-05")
    plan = tab.dialog.get_by_role("list", name="Plan")
    expect(plan).to_contain_text("daily5 partitions, 1 to 5 Mar 2026")
    plan.get_by_role("button", name="3 partitions, 3 to 5 Mar 2026").click()
    expect(plan).to_contain_text("2026-03-04Reads daily: 1 to 4 Mar 2026")

    # Every state that a cell takes is noted, so that nothing depends on looking in time.
    cell(tab, march(5)).evaluate(
        """(cell) => {
            window.seen = [];
            new MutationObserver(() => seen.push(cell.dataset.state))
                .observe(cell, {attributeFilter: ["data-state"]});
        }"""
    )
    tab.page.get_by_label("Partitions of").press("Enter")
    expect(tab.drawer).to_contain_text("Done")
    expect_days(tab, up_to_date=[3, 4, 5], never_built=[1, 2, 6])
    assert tab.page.evaluate("seen") == ["queued", "running", "up_to_date"]

    cell(tab, march(4)).dblclick()
    tab.expect_rows([["10"]])
    tab.click("Back to the Flow", "link")
    expect(tab.node("month_to_date")).to_contain_text("3 of 6 not built")
    tab.menu("month_to_date", "Build…")
    expect(tab.page.get_by_label("Partitions of")).to_have_value("2026-03-03/2026-03-05")
    expect(tab.dialog).to_contain_text("Nothing here is outdated")
    tab.click("Cancel")
    (folder / f"{march(4)}.csv").write_text("n\n400\n")
    tab.menu("month_to_date", "Build…")
    tab.click("Outdated (2)")
    expect(tab.page.get_by_label("Partitions of")).to_have_value("2026-03-04/2026-03-05")


def test_a_bad_spec_is_told_at_its_field_and_gaps_can_be_left_out(studio, new_tab):
    key, _ = apply_days(studio, [1, 2, 4], daily="select n from events")
    tab = new_tab(studio, key)
    tab.menu("daily", "Build…")
    field = tab.page.get_by_label("Partitions of")
    field.fill("2026-02-30")
    expect(field).to_have_accessible_description(re.compile("the calendar has no day 2026-02-30"))
    expect(tab.dialog.get_by_role("button", name="Build", exact=True)).to_be_disabled()
    field.fill("2026-03-01/2026-03-04")
    expect(tab.dialog.get_by_role("alert")).to_contain_text("lacks the partition 2026-03-03")
    tab.click("Choose")
    expect(tab.page.get_by_role("button", pressed=True)).to_have_text(["1", "2", "3", "4"])
    tab.page.keyboard.press("Escape")
    expect(tab.dialog).to_have_count(1)
    tab.click("Build the others")
    expect(tab.dialog).to_contain_text("Left out 2026-03-03 of daily")
    tab.click("Build 3 activities")
    tab.expect_states(daily="up_to_date")

    tab.menu("daily", "Explore")
    tab.page.get_by_label("Partitions to show").fill("2026-03-02/2026-03-04")
    tab.expect_rows([["2"], ["4"]])
    tab.page.reload()
    tab.expect_rows([["2"], ["4"]])


def test_partitions_are_selected_by_mouse_and_keys_then_exported_and_cleared(studio, new_tab):
    key, _ = apply_days(studio, range(1, 10), daily="select n from events")
    studio.ended(key, studio.build(key, "daily", partitions="*"))
    tab = new_tab(studio, key)
    tab.menu("daily", "Partitions")
    cell(tab, march(1)).hover()
    tab.page.mouse.down()
    cell(tab, march(3)).hover()
    tab.page.mouse.up()
    cell(tab, march(5)).click(modifiers=["Control"])
    cell(tab, march(6)).click(modifiers=["Shift"])
    expect_selected(tab, [1, 2, 3, 5, 6])
    for_selection(tab, "Export")
    with tab.page.expect_download() as download:
        tab.follow("CSV")
    rows = [f"{march(day)},{day}" for day in (1, 2, 3, 5, 6)]
    assert Path(download.value.path()).read_text().split() == ["partition,n", *rows]
    assert download.value.suggested_filename.startswith(f"daily-{march(1)}_")

    cell(tab, march(1)).click()
    for press in ("ArrowDown", "Shift+ArrowRight", "Shift+ArrowRight"):
        tab.page.keyboard.press(press)
    expect_selected(tab, [8, 9, 10])
    tab.page.keyboard.press("Delete")
    expect(tab.dialog).to_contain_text("Clear 2 partitions of daily?8 to 9 Mar 2026")
    tab.click("Clear")
    expect_days(tab, never_built=[8, 9], up_to_date=range(1, 8))


def test_outdated_partitions_are_counted_and_rebuilt_and_orphans_cleared(studio, new_tab):
    key, folder = apply_days(studio, range(1, 5), daily="select n from events")
    studio.ended(key, studio.build(key, "daily", partitions="*"))
    (folder / f"{march(1)}.csv").rename(folder / "notes.csv")
    (folder / f"{march(3)}.csv").write_text("n\n30\n")
    tab = new_tab(studio, key)
    tab.expect_states(daily="outdated")
    expect(tab.node("daily")).to_contain_text("1 of 4 outdated")
    tab.node("daily").click()
    tab.details.get_by_role("link", name=f"{march(3)}: Outdated").click()
    expect_selected(tab, [3])
    cell(tab, march(3)).hover()
    expect(tab.page.get_by_role("tooltip")).to_contain_text("The files of events")
    expect_days(tab, orphaned=[1])
    tab.click("Clear orphans")
    expect(cell(tab, march(1))).to_have_accessible_name(f"{march(1)}: No partition")

    tab.click("Select none")
    tab.click("Select outdated")
    for_selection(tab, "Build…")
    tab.click("Build 1 activity")
    expect_days(tab, up_to_date=[2, 3, 4])
    tab.click("Its versions", "link")
    expect(tab.page.get_by_role("link", name="Version ")).to_have_text(["Version 2", "Version 1"])
    tab.click("Version 1", "link")
    tab.expect_rows([["3"]])

    tab.click("Back to the Flow", "link")
    tab.menu("events", "Partitions")
    expect(tab.page.get_by_role("list", name="Unmatched files")).to_have_text("notes.csv")


def test_any_text_is_a_value_beside_a_time_dimension(studio, new_tab):
    rows = [[march(1), AWKWARD, 1], [march(2), AWKWARD, 2], [march(2), None, 3], [march(2), "x", 4]]
    files = {"all.csv": [["day", "shop", "n"], *rows]}
    key, _ = apply(studio, files, [DAY, {"name": "shop"}], sales="select n from events")
    tab = new_tab(studio, key)
    tab.menu("sales", "Build…")
    for name in ("Choose", march(2)):
        tab.click(name)
    tab.page.get_by_role("checkbox", name=AWKWARD).check()
    tab.page.get_by_role("checkbox", name="(no value)").check()
    field = tab.page.get_by_label("Partitions of")
    expect(field).to_have_value(r"2026-03-02|a\/b\, c\|d\* \\ \${x} <i>/\N")
    tab.page.get_by_label("Search shop").fill("new/one")
    tab.click("Add new/one")
    expect(tab.page.get_by_role("alert")).to_contain_text(r"lacks the partition 2026-03-02|new\/")
    tab.page.get_by_role("checkbox", name="new/one").click()
    tab.click("Done")
    tab.click("Build 2 activities")
    expect(tab.drawer).to_contain_text("Done")

    tab.menu("sales", "Partitions")
    expect(tab.page.get_by_role("rowheader")).to_have_text([AWKWARD, "x", "(no value)"])
    expect(cell(tab, f"{march(2)} · (no value)")).to_have_attribute("data-state", "up_to_date")
    tab.click(AWKWARD, "rowheader")
    for_selection(tab, "Explore")
    tab.expect_rows([["2"]])


def test_building_all_has_a_picker_for_each_partitioning(studio, new_tab):
    by = {
        "n": {"partitioning": {"dimensions": [{"name": "n"}]}},
        "month": {"partitioning": {"dimensions": [{"name": "month", "period": "month"}]}},
    }
    key = studio.apply(
        {"each": "select n from numbers", "monthly": "select '${partition.month}' as m"},
        datasets={"each": by["n"], "monthly": by["month"]},
    )
    tab = new_tab(studio, key)
    tab.click("Build all…")
    expect(tab.page.get_by_label("Partitions of each")).to_have_value("*")
    tab.page.get_by_label("Partitions of each").fill("a/b")
    tab.page.get_by_label("Partitions of monthly").fill("2025-12/2026-01")
    tab.page.keyboard.press("Enter")
    tab.expect_states(each="up_to_date", monthly="up_to_date")
    assert studio.rows(key, "monthly") == [{"m": "2025-12"}, {"m": "2026-01"}]
    assert len(studio.rows(key, "each")) == 6


def test_a_redispatch_takes_no_spec_and_what_follows_it_is_provisional(studio, new_tab):
    key = studio.apply({})
    by_n = {"partitioning": {"dimensions": [{"name": "n"}]}}
    flow = yaml.safe_load((path := studio.folder / f"{key}.yaml").read_text())
    flow["datasets"] |= {"split": by_n, "copy": by_n}
    flow["recipes"] = {
        "splitting": {"type": "sync", "inputs": ["numbers"], "outputs": ["split"]},
        "copying": {"type": "sync", "inputs": ["split"], "outputs": ["copy"]},
    }
    flow["recipes"]["splitting"]["settings"] = {"redispatch": True}
    path.write_text(yaml.safe_dump(flow))
    assert studio.run("apply", path.name).returncode == 0
    tab = new_tab(studio, key)
    tab.menu("split", "Build…")
    expect(tab.dialog).to_contain_text("splitAll partitions")
    expect(tab.page.get_by_label("Partitions of")).to_have_count(0)
    tab.click("Cancel")

    tab.menu("copy", "Partitions")
    tab.click("Build it now…")
    tab.expect_plan(["split", "copy"])
    expect(tab.dialog).to_contain_text("The job runs the redispatch first")
    tab.page.keyboard.press("Enter")
    for value in "123":
        expect(cell(tab, value)).to_have_attribute("data-state", "up_to_date")
    tab.page.get_by_label("Find partitions").fill("2")
    expect(tab.page.get_by_role("gridcell")).to_have_text(["21 row"])
