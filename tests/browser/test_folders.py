from pathlib import Path

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

PAGE = "<h1>Hello</h1><script>document.title = 'ran'</script>"


def test_a_folder_is_filled_browsed_and_exported_to(studio, new_tab):
    tab = new_tab(studio, studio.apply({}))
    page = tab.page
    page.locator(".react-flow__pane").click(button="right", position={"x": 200, "y": 420})
    tab.follow("New folder…")
    tab.click("Create")
    tab.drop("page.html", PAGE, on="files")
    expect(tab.node("files")).to_contain_text(f"1 file, {len(PAGE)} bytes")

    tab.menu("files", "Explore")
    tab.click("Actions for page.html")
    tab.follow("Rename…")
    page.get_by_role("textbox", name="Path").fill("site/index.html")
    tab.click("Rename")
    tab.click("site")
    tab.click("index.html")
    expect(page.get_by_role("region", name="Preview").locator("pre")).to_have_text(PAGE)
    with page.expect_download() as download:
        tab.click("Download", role="link")
    assert Path(download.value.path()).read_text() == PAGE

    tab.click("Back to the Flow", role="link")
    tab.menu("numbers", "Add recipe", "Export files")
    page.get_by_role("textbox", name="File name").fill("may")
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Writes may.csv")
    tab.click("Create and run…")
    tab.click("Build 1 activity")
    tab.expect_states(numbers_files="up_to_date")
    expect(tab.node("numbers_files")).to_contain_text("1 file")
