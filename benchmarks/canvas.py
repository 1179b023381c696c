"""Opening a large Flow in Chromium, panning it during a job, and the click on Build."""

import argparse
import math
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks import flows
from benchmarks.serving import Server, serving

_PAN_SECONDS = 2
_ZOOMS = (0.1, 0.25, 0.5, 1.0)
_SMALL = 20

# A task queued from a frame's callback runs once that frame is painted.
_WATCH = """
window.painted = (holds) => new Promise((resolve) => {
    requestAnimationFrame(function frame() {
        if (holds()) setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(frame);
    });
});
window.opened = painted(() =>
    document.querySelector(".sketch, .node") && document.querySelector(".side-panel .facts"));
window.view = () => new DOMMatrix(document.querySelector(".react-flow__viewport").style.transform);
"""
_COUNT_FRAMES = """() => {
    const frames = (window.frames_ = []);
    requestAnimationFrame(function frame(time) {
        frames.push([time, view().e]);
        if (window.frames_ === frames) requestAnimationFrame(frame);
    });
}"""
# An activity of a few milliseconds can end between two frames, and is then first seen as done.
_AWAIT_ACTIVITY = """() => {
    window.started = new Promise((resolve) => addEventListener("click", ({ timeStamp }) => {
        const begun = (figure) => /%|rows?/.test(figure.textContent);
        painted(() => [...document.querySelectorAll(".drawer .activity .figure")].some(begun))
            .then((time) => resolve(time - timeStamp));
    }, { capture: true, once: true }));
}"""


def report(work: str, figure: str, target: str = "", reached: bool = True) -> None:
    verdict = ("yes" if reached else "no") if target else ""
    print(f"| {work} | {figure} | {target} | {verdict} |", flush=True)


def open_flow(page: Page, server: Server, key: str) -> float:
    """Seconds from the navigation to the first frame that has the Flow and its states."""
    page.goto("about:blank")
    page.goto(f"{server.studio.url}/projects/{key}", wait_until="commit")
    return float(page.evaluate("opened")) / 1000


def store_positions(server: Server, key: str) -> None:
    """A row for each branch and a block for each zone, in a grid that fills the window."""
    flow = server.studio.api("GET", f"projects/{key}/flow/")
    items = {item["id"]: item["name"] for item in flow["items"]}
    names = items | {recipe["id"]: items[recipe["outputs"][0]] for recipe in flow["recipes"]}
    steps = "orders valid all priced rates latest joined sales ranked totals report".split()  # noqa: SIM905
    across = max(1, round(math.sqrt(len(names) / 200)))
    operations = []
    for node, name in names.items():
        step, branch = name.split("_")
        zone, row = divmod(int(branch), 10)
        x = 108 * (24 * (zone % across) + 2 * steps.index(step) - (node not in items))
        position = {"x": x, "y": 1520 * (zone // across) + 132 * row}
        operations.append({"op": "update", "id": node, "fields": {"position": position}})
    change = {"summary": "Place", "base_revision": flow["revision"], "operations": operations}
    server.studio.api("POST", f"projects/{key}/changes/", change)


def pan(page: Page) -> float:
    """Frames a second while the mouse drags the view to and fro, beyond what was drawn."""
    free = """() => {
        for (let y = 200; ; y += 7)
            if (document.elementFromPoint(480, y).matches(".react-flow__pane")) return y;
    }"""
    y = page.evaluate(free)
    page.mouse.move(480, y)
    # The middle button pans from a node too.
    page.mouse.down(button="middle")
    page.evaluate(_COUNT_FRAMES)
    start = time.perf_counter()
    while (elapsed := time.perf_counter() - start) < _PAN_SECONDS:
        page.mouse.move(480 + 400 * math.sin(math.pi * elapsed), y + 30 * elapsed)
    frames = page.evaluate("() => { const all = frames_; frames_ = null; return all; }")
    page.mouse.move(480, y)
    page.mouse.up(button="middle")
    places = [place for _, place in frames]
    assert max(places) - min(places) > 400, "The view did not follow the mouse."
    return float(1000 * (len(frames) - 1) / (frames[-1][0] - frames[0][0]))


def zoom_to(page: Page, zoom: float) -> None:
    page.mouse.move(480, 260)
    page.mouse.wheel(0, -500 * math.log2(zoom / page.evaluate("view().a")))
    for _ in range(600):  # Playwright's own waiting uses `eval`, which the page's policy forbids.
        if abs(page.evaluate("view().a") / zoom - 1) < 0.05:
            break
        page.wait_for_timeout(50)
    else:
        raise AssertionError("The view did not follow the wheel.")
    page.wait_for_timeout(400)


def pan_during_job(page: Page, server: Server, key: str, nodes: int) -> None:
    studio = server.studio
    whole = page.evaluate("view().a")
    for zoom in (whole, *(each for each in _ZOOMS if each > whole)):
        job = studio.build(key, all=True, mode="upstream-all")
        page.locator(".drawer .activity").first.wait_for()
        if zoom == whole:
            page.get_by_label("Fit the Flow").click()
            page.wait_for_timeout(400)
        else:
            zoom_to(page, zoom)
        rate = pan(page)
        assert studio.job(key, job)["state"] == "running", "The job ended before the pan did."
        studio.api("POST", f"projects/{key}/jobs/{job}/abort/")
        studio.ended(key, job)
        where = "all in view" if zoom == whole else f"at {zoom:.0%}"
        report(f"Panning {nodes:,} nodes, {where}", f"{rate:.0f} frames/s", "45", rate >= 45)


def click_build(page: Page, server: Server, key: str) -> float:
    """Milliseconds from the click in the Build dialog to the frame that shows an activity begun."""
    page.get_by_label("Find by name or column").fill("report_0")
    page.get_by_role("option").first.click()
    page.keyboard.press("b")
    dialog = page.get_by_role("dialog")
    button = dialog.get_by_role("button", name="Build 9 activities")
    button.hover()
    page.wait_for_timeout(1000)
    page.evaluate(_AWAIT_ACTIVITY)
    button.click()
    milliseconds = float(page.evaluate("started"))
    job = server.studio.api("GET", f"projects/{key}/jobs/")["jobs"][0]["id"]
    assert server.studio.ended(key, job)["state"] == "done"
    page.get_by_label("Close the job").click()
    return milliseconds


def measure(page: Page, server: Server, folder: Path, nodes: int, repeats: int) -> None:
    folder.mkdir()
    key = server.apply(flows.write_wide(folder, nodes, zones=True))
    first = open_flow(page, server, key)
    store_positions(server, key)
    seconds = median(open_flow(page, server, key) for _ in range(repeats))
    if nodes > _SMALL:
        limit = max(2, nodes / 1000)
        report(f"First opening of {nodes:,} nodes, without positions", f"{first:.2f} s")
        report(f"Opening {nodes:,} nodes", f"{seconds:.2f} s", f"{limit:g} s", seconds < limit)
        pan_during_job(page, server, key, nodes)
        page.get_by_label("Close the job").click()
    clicks = []
    for repeat in range(repeats + 1):
        for source in ("orders_0", "rates_0"):
            flows.write_source(folder / f"{source}.csv", rows=4 + repeat)
        clicks.append(click_build(page, server, key))
    click = median(clicks[1:])
    report(f"Click on Build, {nodes:,} nodes", f"{click:.0f} ms", "200 ms", click < 200)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[_SMALL, 2000], help="in nodes")
    parser.add_argument("--quick", action="store_true", help="measure each thing once")
    parser.add_argument("--no-redis", action="store_true")
    options = parser.parse_args()
    if not (chromium := shutil.which("chromium")):
        sys.exit("This needs chromium on PATH.")
    with (
        TemporaryDirectory() as name,
        serving(redis=not options.no_redis) as server,
        sync_playwright() as driver,
    ):
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(_WATCH)
        page.goto(server.studio.link)
        print("| Work | Measured | Target | Reached |\n|---|--:|--:|---|")
        for nodes in options.sizes:
            measure(page, server, Path(name, f"flow{nodes}"), nodes, 1 if options.quick else 5)


if __name__ == "__main__":
    main()
