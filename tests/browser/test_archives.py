import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every


def test_a_project_is_exported_imported_and_duplicated(studio, new_tab, tmp_path):
    key = studio.apply({"doubled": "select 2 * n as n from numbers"})
    studio.ended(key, studio.build(key, "doubled"))
    tab = new_tab(studio)
    tab.click(f"Actions for {key}")
    tab.follow("Export…")
    expect(tab.dialog).to_contain_text("bytes)")
    with tab.page.expect_download() as download:
        tab.click("Download")
    download.value.save_as(file := tmp_path / download.value.suggested_filename)

    tab.click("Import…")
    (cut := tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-50])
    tab.dialog.locator("input[type=file]").set_input_files(cut)
    tab.click("Import")
    expect(tab.dialog).to_contain_text("its end is cut off")
    tab.forgive("400")
    tab.dialog.locator("input[type=file]").set_input_files(file)
    expect(tab.dialog.get_by_label("Key")).to_have_value(f"{key}_2")
    tab.click("Import")
    expect(tab.dialog).to_contain_text("Its data came with it")
    expect(tab.dialog).to_contain_text(f"allows their folders: {studio.folder}/{key}.csv")
    tab.click("Done")

    tab.click(f"Actions for {key}")
    tab.follow("Duplicate…")
    tab.click("Duplicate")
    tab.click("Open project", "link")
    tab.expect_states(doubled="up_to_date")
    assert tab.page.url.endswith(f"/projects/{key}_copy")
    assert studio.rows(f"{key}_2", "doubled") == studio.rows(key, "doubled")
