"""What users write is shown as it is, on every page."""

import csv
import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from flowstudio.core.quoting import quote_name
from tests.forking import run_forked
from tests.services import eventually

# It sees an element that lasts only a moment too, and the tab fails on the console's errors.
WATCH = """new MutationObserver((changes) => {
    for (const node of changes.flatMap((each) => [...each.addedNodes])) {
        if (node.matches?.("[data-made], :has([data-made])")) console.error(node.outerHTML);
    }
}).observe(document, { childList: true, subtree: true })"""


def marked(place):
    return f"{place}'\"><i data-made>&amp;"


def described(place, **more):
    return {"description": marked(f"{place}text"), "tags": [marked("tag")], **more}


def recipe(kind, output, **settings):
    links = {"inputs": [marked("source")], "outputs": [marked(output)]}
    return described("recipe", type=kind, settings=settings, **links)


def fill(studio):
    column, file = marked("column"), f"{marked('file')}.csv"
    with (studio.folder / file).open("w", newline="") as opened:
        rows = [(n, marked("cell" if n % 2 else "other")) for n in range(40)]
        csv.writer(opened).writerows([("n", column), *rows])
    check = {"type": "allowed_values", "name": marked("check"), "level": "warning"}
    check |= {"column": column, "values": [marked("other")]}
    failing = f"select error({quote_name(column)})::int as n from {quote_name(marked('source'))}"
    code = f"print({marked('printed')!r})\nraise ValueError({marked('raised')!r})"
    step = {"type": "build", "title": marked("step"), "targets": [marked("failed")]}
    flow = {
        "format": 1,
        "key": "markup",
        "name": marked("project"),
        "description": marked("projecttext"),
        "variables": {"word": marked("variable")},
        "zones": {"all": {"name": marked("zone")}},
        "datasets": {
            marked("source"): described("source", source={"type": "files", "path": file}),
            marked("copy"): {"zone": "all", "checks": [check]},
            marked("parts"): {"partitioning": {"dimensions": [{"name": "by", "column": column}]}},
            marked("failed"): {},
            marked("coded"): {},
        },
        "folders": {marked("folder"): {}},
        "models": {marked("model"): {}},
        "recipes": {
            marked("sync"): recipe("sync", "copy"),
            marked("split"): recipe("sync", "parts", redispatch=True),
            marked("sql"): recipe("sql", "failed", query=failing),
            marked("python"): recipe("python", "coded", code=code),
            marked("train"): recipe("train", "model", target=column),
        },
        "scenarios": {marked("scenario"): described("scenario", steps=[step])},
    }
    (studio.folder / "markup.yaml").write_text(json.dumps(flow))
    run_forked(["apply", "markup.yaml"], studio.folder, studio.environment)
    made = studio.api("GET", "projects/markup/flow/")
    nodes = (*made["items"], *made["recipes"], *made["scenarios"])
    ids = {each["name"].partition("'")[0]: each["id"] for each in nodes}
    files = {"file": ("a.html", marked("content"))}
    upload = studio.http.post("/api/v1/projects/markup/uploads/", files=files).json()
    put = {"put": [{"path": marked("path"), "upload": upload["id"]}]}
    studio.api("POST", f"projects/markup/items/{ids['folder']}/files/", put)
    return ids


def test_markup_stays_text(studio, new_tab):
    ids = fill(studio)
    targets = [ids[each] for each in ("copy", "parts", "model")]
    built = studio.build("markup", *targets, partitions="*")
    coded = studio.build("markup", ids["coded"])
    studio.api("POST", f"projects/markup/scenarios/{ids['scenario']}/runs/", {})
    tab = new_tab(studio, "markup")
    page = tab.page
    page.evaluate(WATCH)
    assert [studio.ended("markup", each)["state"] for each in (built, coded)] == ["done", "failed"]

    def shown(*places):
        for place in places:
            expect(page.get_by_text(marked(place)).locator("visible=true").first).to_be_visible()

    def visit(path, *places, **query):
        path = path.format_map(ids) + (f"?{urlencode(query)}" if query else "")
        tab.visit(path if path.startswith("/") else f"/projects/markup/{path}")
        shown(*places)

    visit("/", "project", "projecttext")
    token = studio.api("POST", "tokens/", {"name": marked("token")})
    visit("/tokens", "token")
    studio.api("DELETE", f"tokens/{token['id']}/")
    visit("", "zone", "source", "sourcetext", "tag", "column", select=ids["source"])
    visit("", "column", "copy", tool="lineage", dataset=ids["source"], column=marked("column"))
    visit("datasets/{copy}", "copy", "column", "cell")
    tab.click(f"Statistics of {marked('column')}")
    expect(page.get_by_role("region", name="Commonest values")).to_contain_text(marked("cell"))
    visit("datasets/{copy}/charts", "column", x=marked("column"))
    page.locator(".recharts-bar-rectangle").first.hover()
    expect(page.locator(".recharts-tooltip-wrapper")).to_contain_text("<i data-made>&amp;")
    visit("datasets/{source}/schema", "source", "column")
    visit("datasets/{source}/settings", "column")
    visit("datasets/{copy}/checks", "check")
    visit("datasets/{parts}/partitions", "parts", "cell")
    visit("folders/{folder}", "folder", "path", "content", file=marked("path"))
    visit("models/{model}", "model", "cell")
    visit("scenarios", "scenario")
    expect(page.get_by_title(marked("scenariotext"))).to_be_visible()
    visit("scenarios/{scenario}", "step")
    visit("scenarios/{scenario}/runs", "step", "other")
    visit("jobs", "coded")
    visit(f"jobs/{coded}", "raised")
    page.get_by_role("list", name="Activities").get_by_role("button").click()
    shown("printed")
    visit("history")
    visit("settings")
    expect(page.get_by_role("textbox", name="Name", exact=True)).to_have_value(marked("project"))
    visit("recipes/{sql}", "other")  # Its error.
    page.get_by_role("textbox", name="Query").fill("from sour")
    page.keyboard.press("Control+Space")
    expect(page.locator(".cm-tooltip-autocomplete")).to_contain_text("<i data-made>&amp;")

    page.on("dialog", lambda unsaved: unsaved.accept())
    page.goto("about:blank")
    page.context.clear_cookies()
    page.goto(f"{studio.url}/sign-in/?{urlencode({'next': marked('/next')})}")
    page.get_by_label("Username").fill(marked("user"))
    page.get_by_label("Password").fill("wrong")
    tab.click("Sign in")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_label("Username")).to_have_value(marked("user"))
    expect(page.locator("[data-made]")).to_have_count(0)


def test_the_policy_stops_markup_that_did_become_an_element(studio, new_tab):
    tab = new_tab(studio)
    markup = "<img src='data:,' onerror='window.ran = true'><style>body { display: none }</style>"
    tab.page.evaluate("(markup) => document.body.insertAdjacentHTML('beforeend', markup)", markup)
    eventually(lambda: tab.page.evaluate("true") and len(tab.errors) == 2)
    tab.forgive("Content Security Policy")
    assert tab.page.evaluate("window.ran") is None
    expect(tab.page.get_by_role("button", name="Account")).to_be_visible()
