from uuid import uuid4

import pytest
from playwright.sync_api import expect

SALES = "city,kind,amount\nRome,tea,1\nRome,jam,2\nOslo,tea,4\n"
COPY = """from flowstudio.sdk import inputs, outputs
frame = inputs["{input}"].to_pandas()
{note}
outputs["{output}"].write(frame)
"""
PIVOT = {
    "keys": ["city"],
    "column": "kind",
    "aggregates": [{"function": "sum", "column": "amount"}],
}


def recipe(kind, *inputs, **settings):
    return {"type": kind, "inputs": list(inputs), "settings": settings}


def python(input, output, note=""):
    return recipe("python", input, code=COPY.format(input=input, output=output, note=note))


class Project:
    """The source `sales`, a recipe `make_NAME` for each dataset, and the tool beside them."""

    def __init__(self, studio, new_tab, sources=None, **recipes):
        self.studio, self.key = studio, f"p{uuid4().hex[:8]}"
        datasets = {name: {} for name in recipes}
        for name, text in {"sales": SALES, **(sources or {})}.items():
            path = self.write(text, name).name
            datasets[name] = {"source": {"type": "files", "path": path}}
        named = {f"make_{name}": {**each, "outputs": [name]} for name, each in recipes.items()}
        studio.apply({}, self.key, datasets=datasets, recipes=named)
        self.tab = new_tab(studio, self.key)
        self.page = self.tab.page
        self.panel = self.page.get_by_role("complementary", name="Propagate schema")

    def write(self, text, name="sales"):
        (path := self.studio.folder / f"{self.key}-{name}.csv").write_text(text)
        return path

    def node(self, name):
        flow = self.studio.api("GET", f"projects/{self.key}/flow/")
        return next(each for each in flow["items"] + flow["recipes"] if each["name"] == name)

    def columns(self, name):
        return [each["name"] for each in self.node(name)["schema"]]

    def propagate(self):
        self.tab.menu("sales", "Propagate schema across Flow from here")

    def row(self, name):
        return self.panel.get_by_role("listitem", name=name, exact=True)

    def press(self, name, label):
        self.row(name).get_by_role("button", name=label, exact=True).click()

    def expect(self, **standings):
        for name, words in standings.items():
            expect(self.row(name).get_by_role("button").first).to_have_text(name + words)
            expect(self.tab.node(name).locator(".mark")).to_have_text(words)

    def says(self, words):
        expect(self.panel).to_contain_text(words)


@pytest.fixture
def project(studio, new_tab):
    return lambda **recipes: Project(studio, new_tab, **recipes)


def test_an_added_column_reaches_the_end_through_python_and_both_pivots(studio, project):
    flow = project(
        copied=python("sales", "copied"),
        last=recipe("sync", "copied"),
        kept=recipe("pivot", "copied", **PIVOT, values=["jam", "tea"]),
        found=recipe("pivot", "sales", **PIVOT, recompute=True),
        wide=recipe("sync", "found"),
    )
    job = studio.build(flow.key, "last", "kept", "wide")
    assert studio.ended(flow.key, job)["state"] == "done"
    flow.write("city,kind,amount,shop\nRome,tea,1,a\nRome,jam,2,b\nOslo,oil,4,c\n")
    flow.propagate()
    flow.expect(
        sales="Needs update",
        make_copied="Needs a run",
        make_found="Needs a run",
        make_last="Waiting",
    )
    expect(flow.row("sales")).to_contain_text("+ shop")
    assert "shop" not in flow.columns("sales")

    flow.tab.click("Accept all and build")
    expect(flow.tab.drawer).to_be_visible()
    flow.page.reload()
    flow.says("Propagated and built")
    flow.expect(
        make_copied="Updated", make_last="Updated", make_kept="Updated", make_wide="Updated"
    )
    assert [row["shop"] for row in studio.rows(flow.key, "last")] == ["a", "b", "c"]
    for pivoted in "kept", "wide":
        oslo = studio.rows(flow.key, pivoted)[0]
        assert [value for name, value in oslo.items() if "oil" in name] == [4]

    flow.tab.click("Done")
    expect(flow.tab.details).to_be_visible()
    expect(flow.page.locator(".mark")).to_have_count(0)


def test_a_dropped_column_stops_at_a_join_until_it_is_fixed(project):
    flow = project(
        sources={"towns": "town,land\nRome,IT\nOslo,NO\n"},
        clean=recipe("sync", "sales"),
        joined=recipe(
            "join", "clean", "towns", joins=[{"conditions": [{"left": "city", "right": "town"}]}]
        ),
        last=recipe("sync", "joined"),
        aside=recipe("sync", "sales"),
    )
    flow.write("kind,amount\ntea,1\n")
    flow.propagate()
    flow.expect(make_clean="Needs update", make_joined="Broken", make_last="Waiting")
    expect(flow.row("make_joined")).to_contain_text("city")
    expect(flow.panel.get_by_role("button", name="Accept all and build")).to_be_disabled()

    flow.press("make_joined", "Accept upstream and open")
    field = flow.page.get_by_role("combobox", name="Left column")
    expect(field).to_be_focused()
    assert "city" not in flow.columns("clean")
    assert "city" in flow.columns("aside")
    field.fill("kind")
    flow.page.get_by_role("option", name="kind").locator("visible=true").click()
    flow.tab.click("Save")
    flow.tab.click("Update schema and save")
    expect(flow.page.get_by_text("This recipe is saved, and fits")).to_be_visible()
    flow.tab.click("Back to the propagation", "link")

    flow.expect(make_clean="Updated", make_last="Needs update")
    flow.says("The Flow was edited meanwhile")
    flow.press("make_aside", "Skip")
    flow.expect(make_aside="Skipped")
    flow.tab.click("Continue")
    flow.expect(make_last="Updated", make_aside="Skipped")
    assert flow.columns("last")[:2] == ["kind", "amount"]
    assert "city" in flow.columns("aside")


def test_a_rename_is_rewritten_survives_a_reload_and_is_undone(project):
    query = "SELECT city,\n  amount * 2 AS twice -- of amount\nFROM sales"
    flow = project(
        doubled=recipe("sql", "sales", query=query),
        ordered=recipe("sort", "sales", order=[{"column": "amount"}]),
        copied=python("sales", "copied", note='print(frame["amount"].sum())'),
    )
    rewritten = query.replace("amount *", "price *")
    flow.write(SALES.replace("amount", "price"))
    flow.propagate()
    flow.expect(make_doubled="Broken", make_ordered="Broken")
    flow.says("Was amount renamed to price in sales?")
    flow.tab.click("Options")
    flow.page.get_by_label("Run the recipes whose columns").click()
    expect(flow.page.get_by_label("Run the recipes whose columns")).not_to_be_checked()
    flow.tab.click("Yes, rewrite 2 recipes")
    expect(flow.row("make_ordered")).to_contain_text("amount → price")

    flow.page.reload()
    flow.says("Accepting rewrites 2 recipes")
    assert flow.node("make_doubled")["settings"]["query"] == query
    flow.tab.click("Accept all")
    flow.expect(make_ordered="Updated", make_copied="Needs a run")
    assert flow.node("make_doubled")["settings"]["query"] == rewritten

    flow.row("make_copied").get_by_role("link", name="Go to line 3").click()
    expect(flow.page.get_by_role("textbox", name="Code")).to_be_focused()
    flow.tab.click("Back to the Flow", "link")
    flow.tab.click("Undo the propagation")
    flow.expect(sales="Needs update")
    assert flow.node("make_doubled")["settings"]["query"] == query
    assert flow.columns("ordered") == ["city", "kind", "amount"]


def test_saving_a_recipe_offers_to_propagate_and_one_undo_takes_that_back(project):
    flow = project(
        first=recipe("sql", "sales", query="SELECT city FROM sales"),
        second=recipe("sync", "first"),
        third=recipe("sync", "second"),
    )
    flow.tab.node("make_first").dblclick()
    flow.tab.write_query("SELECT city, kind FROM sales")
    flow.tab.click("Save")
    flow.tab.click("Update schema and save")
    flow.tab.click("Propagate schema")
    flow.press("make_second", "Accept")
    flow.expect(make_second="Updated", make_third="Needs update")
    flow.press("make_third", "Accept")
    flow.says("2 schemas updated")

    flow.page.keyboard.press("Control+z")
    flow.expect(make_second="Needs update", make_third="Needs update")
    assert [flow.columns(name) for name in ("first", "second")] == [["city", "kind"], ["city"]]

    flow.tab.click("Jobs", "link")
    flow.tab.click("Flow", "link")
    flow.tab.click("Close Propagate schema")
    flow.tab.click("Jobs", "link")
    flow.tab.click("Flow", "link")
    expect(flow.tab.details).to_be_visible()


def test_a_stale_list_is_not_accepted_and_a_column_is_replaced_or_paired(project):
    flow = project(
        ordered=recipe("sort", "sales", order=[{"column": "amount"}]),
        grouped=recipe("group", "sales", keys=["city"], aggregates=[{"function": "count"}]),
    )
    flow.write("city,kind,amounts\nRome,tea,1\n")
    flow.propagate()
    flow.expect(make_ordered="Broken")
    flow.write("kind,amounts,land,town\ntea,1,IT,Rome\n")
    flow.tab.click("Accept all")
    flow.says("Nothing was accepted")
    flow.tab.forgive("409")
    flow.expect(sales="Needs update", make_grouped="Broken")

    flow.tab.click("Pair a removed column with an added one…")
    flow.tab.choose("Old name", "city")
    flow.tab.choose("New name", "town")
    flow.tab.click("Treat as a rename")
    expect(flow.row("make_grouped")).to_contain_text("city → town")
    flow.press("make_ordered", "Use amounts instead")
    flow.expect(sales="Updated", make_ordered="Needs update")
    assert flow.node("make_ordered")["settings"]["order"][0]["column"] == "amounts"
