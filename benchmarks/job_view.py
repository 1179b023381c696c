"""How smoothly Chromium draws a running job of 10,000 activities."""

import shutil
import sys
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks import backfill
from tests.services import Studio

DAYS, RECIPES, SECONDS = 5000, 2, 15

_FRAMES = """([seconds, pixels]) => new Promise((resolve) => {
    const list = document.querySelector(".activities"), times = [];
    requestAnimationFrame(function frame(time) {
        times.push(time);
        if (pixels) list.scrollTop += pixels;
        if (time - times[0] < 1000 * seconds) requestAnimationFrame(frame);
        else resolve(times.slice(1).map((each, index) => each - times[index]));
    });
})"""


def measure(case: str, page: Page, url: str, scroll: int = 0) -> None:
    page.goto(url)
    page.locator(".activity").first.wait_for()
    opened = page.evaluate("performance.now()") / 1000
    frames = page.evaluate(_FRAMES, [SECONDS, scroll])
    print(
        f"{case:<34}opens in {opened:.1f} s, {len(frames) / SECONDS:.0f} frames a second, "
        f"99 in 100 within {quantiles(frames, n=100)[-1]:.0f} ms"
    )


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("This needs chromium on PATH.")
    with TemporaryDirectory() as name, Studio(Path(name)) as studio, sync_playwright() as driver:
        (folder := Path(name, "backfill")).mkdir()
        studio.serve().run("apply", backfill.write_flow(folder, DAYS, RECIPES)).check_returncode()
        page = driver.chromium.launch(executable_path=chromium).new_page()
        page.goto(studio.link)
        job = studio.build(folder.name, f"step{RECIPES}", partitions=backfill.spec(DAYS))
        project = f"{studio.url}/projects/{folder.name}"
        measure("Running, on the canvas", page, project)
        measure("Running, on the job's page", page, f"{project}/jobs/{job}")
        measure("Running, scrolling the job's page", page, f"{project}/jobs/{job}", scroll=20)
        report = studio.job(folder.name, job)
        assert report["state"] == "running", "The job ended before the measurements did."
        print(f"Meanwhile {report['ended']:,} of {report['total']:,} activities ended.")
        studio.api("POST", f"projects/{folder.name}/jobs/{job}/abort/")


if __name__ == "__main__":
    main()
