import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import Tab, launch
from tests.services import Studio


# Not for the whole session: while Playwright runs, Django takes the main thread for async code.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="package")
def studio(browser, tmp_path_factory):
    with Studio(tmp_path_factory.mktemp("studio")) as studio:
        yield studio.without_redis().serve()


@pytest.fixture
def new_tab(browser):
    """Opens a signed-in tab. An error in its console fails the test, unless the test takes it."""
    tabs = []
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:

        def open_tab(studio, key=None):
            tabs.append(tab := Tab(context.new_page()))
            tab.page.goto(f"{studio.link}&next=/{f'projects/{key}' if key else ''}")
            if key:
                expect(tab.page.get_by_text("Live", exact=True)).to_be_visible()
            return tab

        yield open_tab
        assert [error for tab in tabs for error in tab.errors] == []
