import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.every

CODE = {"type": "python", "inputs": ["doubled"], "outputs": ["coded"], "settings": {"code": "pass"}}


def sql(source, output, query):
    return {"type": "sql", "inputs": [source], "outputs": [output], "settings": {"query": query}}


def test_tracing_a_column(studio, new_tab):
    recipes = {
        "double": sql("numbers", "doubled", "select n * 2 as twice, 1 as one from numbers"),
        "keep": sql("doubled", "large", "select one from doubled where twice > 2"),
        "pick": sql("doubled", "ones", "select one from doubled"),
        "code": CODE,
    }
    datasets = {name: {} for name in ("doubled", "large", "ones", "coded")}
    tab = new_tab(studio, studio.apply({}, datasets=datasets, recipes=recipes))
    page = tab.page
    panel = page.get_by_role("complementary", name="Column lineage")
    origins, uses = (panel.get_by_role("region", name=each) for each in ("Comes from", "Used by"))

    tab.menu("numbers", "Trace column…")
    tab.choose("Column", "n", panel)
    expect(uses.get_by_role("listitem")).to_contain_text(
        ["Computed from n", "Python code may use any column", "Filtered by twice"]
    )
    for name, caption in {"doubled": "twice", "large": "rows", "coded": "unknown"}.items():
        expect(tab.node(name).locator(".mark")).to_have_text(caption)
        expect(tab.node(name).locator(".node")).to_have_attribute("data-lit", "true")
    expect(tab.node("ones").locator(".node")).to_have_attribute("data-lit", "false")

    uses.get_by_role("button", name="large").click()
    expect(page.locator('.react-flow__node.selected[aria-label^="large,"]')).to_be_visible()
    uses.get_by_role("link", name="twice").click()
    expect(origins).to_contain_text("Used to compute twice")
    page.reload()
    expect(origins).to_contain_text("Used to compute twice")

    tab.click("Close Column lineage")
    expect(page.locator(".mark, [data-lit]")).to_have_count(0)
    tab.node("doubled").click()
    tab.details.get_by_role("link", name="one", exact=True).click()
    expect(origins).to_contain_text("The recipe makes one itself")

    tab.menu("numbers", "Explore")
    page.locator(".column-header").click(button="right")
    tab.follow("Trace column")
    expect(uses).to_contain_text("Computed from n")
    tab.menu("large", "Explore")
    tab.click("schema", role="tab")
    tab.click("Trace column one", role="link")
    expect(origins).to_contain_text("Filters the rows")
