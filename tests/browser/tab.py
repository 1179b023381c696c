"""The studio as a user handles it."""

import base64
import re

from playwright.sync_api import expect

from tests.services import eventually, program

expect.set_options(timeout=30_000)


def launch(playwright):
    # The shell takes half the time: a whole browser draws its own window for each test as well.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    chromium = program(*names, package="chromium-headless-shell")
    return playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


class Tab:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on(
            "console",
            lambda line: (
                line.type == "error"
                and self.errors.append(f"{line.text} {line.location.get('url', '')}")
            ),
        )
        self.dialog = page.get_by_role("dialog")
        self.schema_changes = self.dialog.get_by_role("region", name="Schema").get_by_role("row")
        self.drawer = page.get_by_role("region", name="Job")
        self.details = page.get_by_role("complementary", name="Details")

    def forgive(self, words):
        """For an error that the test provoked, such as a request that was refused."""
        assert any(words in error for error in self.errors)
        self.errors[:] = [error for error in self.errors if words not in error]

    def wait_until(self, function, argument=None):
        """Playwright's `wait_for_function` uses `eval`, which the page's policy forbids."""
        eventually(lambda: self.page.evaluate(function, argument))

    def visit(self, path):
        """As a link would, without loading the studio again."""
        self.page.evaluate(
            """(path) => {
                history.pushState(null, "", path);
                dispatchEvent(new PopStateEvent("popstate"));
            }""",
            path,
        )

    def node(self, name):
        self.page.bring_to_front()  # A tab in the background draws one frame a second.
        return self.page.locator(f'.react-flow__node[aria-label^="{name},"]')

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).click()

    def menu(self, name, *path):
        self.node(name).click(button="right")
        self.follow(*path)

    def follow(self, *path):
        *menus, last = (re.compile(f"^{re.escape(label)}") for label in path)
        for label in menus:
            self.page.get_by_role("menuitem", name=label).hover()
        self.page.get_by_role("menuitem", name=last).click()

    def choose(self, field, option, within=None):
        (within or self.page).get_by_role("combobox", name=field, exact=True).last.click()
        self.page.get_by_role("option").get_by_text(option, exact=True).locator(
            "visible=true"
        ).click()

    def write_query(self, query):
        self.page.get_by_role("textbox", name="Query").fill(query)

    def add_file(self, name, content, at=(200, 220)):
        """Makes a dataset of a file that raises no question."""
        self.drop(name, content, at=at)
        expect(self.dialog.get_by_role("button", name="Add dataset")).to_be_focused()
        self.page.keyboard.press("Enter")
        expect(self.dialog).to_have_count(0)

    def drop(self, name, content, on=None, at=(200, 220)):
        """Drops a file on a node, or on the canvas."""
        data = content.encode() if isinstance(content, str) else content
        transfer = self.page.evaluate_handle(
            """([name, data]) => {
                const transfer = new DataTransfer();
                const bytes = Uint8Array.from(atob(data), (c) => c.charCodeAt(0));
                transfer.items.add(new File([bytes], name));
                return transfer;
            }""",
            [name, base64.b64encode(data).decode()],
        )
        target = self.node(on) if on else self.page.locator(".react-flow__pane")
        target.evaluate(
            """(target, [dataTransfer, [clientX, clientY]]) => {
                const init = {dataTransfer, clientX, clientY, bubbles: true, cancelable: true};
                target.dispatchEvent(new DragEvent("drop", init));
            }""",
            [transfer, at],
        )

    def start_build(self, name, plan):
        self.menu(name, "Build…")
        self.expect_plan(plan)
        self.page.keyboard.press("Enter")

    def expect_plan(self, names):
        expect(self.dialog.get_by_role("list", name="Plan").locator("b")).to_have_text(names)

    def expect_states(self, **states):
        for name, state in states.items():
            expect(self.node(name).locator(".node")).to_have_attribute("data-state", state)

    def expect_rows(self, rows):
        for index, row in enumerate(rows):
            own = ".ag-cell:not([col-id=number], [col-id=partition])"
            cells = self.page.locator(f'.ag-row[row-index="{index}"] {own}')
            expect(cells).to_have_text(row)
        expect(self.page.locator(f'.ag-row[row-index="{len(rows)}"]')).to_have_count(0)
