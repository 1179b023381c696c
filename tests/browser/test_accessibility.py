"""axe finds nothing on any page or dialog, in either theme. The stored home has one of each."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.tab import Tab
from tests.released.reading import KEY, RELEASES, serving
from tests.services import eventually

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"
CHECK = """async (rules) => {
    const only = rules ?? { type: "tag", values: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] };
    const { violations } = await axe.run({ runOnly: only, resultTypes: ["violations"] });
    // An avatar's initials, and a day's number in a calendar, are short for their names.
    const isShort = (id, { html }) => id === "label-content-name-mismatch"
        && /aria-label="Account"|class="partition"/.test(html);
    return violations.flatMap(({ id, nodes }) => nodes
        .filter((each) => !isShort(id, each))
        .map((each) => `${id}: ${each.html.slice(0, 200)} ${each.failureSummary}`));
}"""
RECIPES = "clean keep_large total join match stack split list_places rank sort run_up widen code"
RECIPES += " send export train score evaluate by_day add_up"
# Each is a path, and then the buttons to press. `node > entry` is an entry of that node's menu.
ALWAYS = [
    ("?select={totals}",),
    ("", "totals > Build…"),
    ("recipes/{clean}",),
]
OTHERS = [
    *(("datasets/{cleaned}",), ("jobs/2",), ("settings",)),
    *(("/",), ("/", "New project"), ("/", "Import…"), ("/", "Account"), ("/nowhere",)),
    *(("/tokens",), ("/status",), ("/accounts",), ("/accounts", "New account")),
    *(("/connections",), ("/connections", "New connection"), ("/allowed-folders",)),
    *(("/channels",), ("/channels", "New channel")),
    *(("", f"totals > {each}") for each in ("Rename", "Delete", "Propagate", "Check consistency")),
    *(("", "to_date > Build…"), ("", "totals > Add recipe")),
    ("?tool=lineage&dataset={totals}&column=total",),
    *((f"datasets/{{cleaned}}/{each}",) for each in ("charts", "schema", "checks", "versions")),
    *(("datasets/{orders}/settings",), ("datasets/{daily}/partitions",)),
    *(("datasets/{cleaned}", "Filter"), ("datasets/{cleaned}", "Statistics of amount")),
    *(("folders/{inbox}",), ("folders/{inbox}/versions",)),
    *(("models/{forecast}",), ("models/{forecast}/versions",)),
    *((f"recipes/{{{each}}}",) for each in RECIPES.split()[1:]),
    *(("jobs",), ("history",), ("settings", "Change retention…"), ("scenarios",)),
    *(("scenarios/{nightly}",), ("scenarios/{nightly}/runs",), ("scenarios/{nightly}/runs/1",)),
]


@pytest.fixture(scope="module")
def studio(browser, tmp_path_factory):
    with serving(RELEASES[-1], tmp_path_factory.mktemp("kept")) as studio:
        flow = studio.api("GET", f"projects/{KEY}/flow/")
        nodes = (*flow["items"], *flow["recipes"], *flow["scenarios"])
        studio.ids = {each["name"]: each["id"] for each in nodes}
        yield studio


@pytest.fixture(scope="module")
def tab(browser, studio):
    size = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, reduced_motion="reduce") as context:
        context.add_init_script(path=AXE)
        tab = Tab(page := context.new_page())
        tab.asking = set()
        page.on("request", lambda each: tab.asking.add(each))
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda each: tab.asking.discard(each))
        page.goto(f"{studio.link}&next=/projects/{KEY}")
        expect(page.get_by_text("Live", exact=True)).to_be_visible()
        yield tab


def settle(tab):
    """Until nothing has been asked of the server for longer than a form waits with its preview."""

    def is_quiet():
        busy = False
        for _ in range(5):
            tab.page.wait_for_timeout(100)
            busy |= bool(tab.asking)
        return not busy

    eventually(is_quiet)


def violations(tab):
    found = []
    for theme, rules in (("light", None), ("dark", ["color-contrast"])):
        tab.page.emulate_media(color_scheme=theme)
        expect(tab.page.locator("html")).to_have_attribute("data-mantine-color-scheme", theme)
        tab.wait_until("!document.getAnimations().some((each) => each.playState === 'running')")
        found += [f"{theme}: {each}" for each in tab.page.evaluate(CHECK, rules)]
    return found


@pytest.mark.parametrize(
    "screen", [*ALWAYS, *(pytest.param(e, marks=pytest.mark.every) for e in OTHERS)], ids=" ".join
)
def test_a_screen(studio, tab, screen):
    path, *presses = screen
    tab.page.keyboard.press("Escape")
    tab.visit("/nowhere")
    path = path.format_map(studio.ids)
    tab.visit(path if path.startswith("/") else f"/projects/{KEY}/{path}")
    for press in presses:
        (tab.menu if " > " in press else tab.click)(*press.split(" > "))
    settle(tab)
    found, errors, tab.errors[:] = violations(tab), [*tab.errors], []
    assert not found + errors, "\n".join(found + errors)


@pytest.mark.every
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_page_for_signing_in(browser, studio, theme):
    with browser.new_context(color_scheme=theme) as context:
        context.add_init_script(path=AXE)
        (page := context.new_page()).goto(f"{studio.url}/sign-in/?token=none")
        expect(page.get_by_role("alert")).to_be_visible()
        assert page.evaluate(CHECK) == []
