import httpx
from playwright.sync_api import expect


def test_a_token_works_until_it_is_revoked_and_signing_out_locks_the_studio(studio, new_tab):
    tab = new_tab(studio)
    tab.click("Account")
    tab.follow("API tokens")
    tab.page.get_by_label("What is it for?").fill("Nightly")
    tab.click("Create token")
    headers = {"Authorization": f"Bearer {tab.page.get_by_text('fs_').inner_text()}"}

    def status():
        return httpx.get(f"{studio.url}/api/v1/me/", headers=headers, trust_env=False).status_code

    assert status() == 200
    tab.click("Revoke…")
    tab.click("Revoke")
    expect(tab.page.get_by_text("fs_")).to_have_count(0)
    assert status() == 401

    tab.click("Account")
    tab.follow("Sign out")
    expect(tab.page.get_by_role("heading", name="Sign in")).to_be_visible()
    tab.page.goto(f"{studio.url}/projects/example")
    expect(tab.page.get_by_role("heading", name="Sign in")).to_be_visible()


def test_the_api_reference_lists_the_routes(studio, new_tab):
    tab = new_tab(studio)
    tab.click("Account")
    tab.follow("API reference")
    expect(tab.page.locator('[data-path="/api/v1/projects/{key}/plan/"]')).to_be_visible()


def test_the_theme_is_chosen_and_remembered(studio, new_tab):
    tab = new_tab(studio)
    page = tab.page.locator("body")
    expect(page).to_have_css("background-color", "rgb(255, 255, 255)")
    tab.click("Account")
    tab.follow("Dark")
    tab.page.reload()
    expect(page).to_have_css("background-color", "rgb(22, 29, 43)")
