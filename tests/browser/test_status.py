import pytest
from playwright.sync_api import expect

from tests.services import Studio, pausing, redis_program


@pytest.mark.every
def test_work_waits_for_a_worker_and_says_so(new_tab, tmp_path):
    redis_program()
    with Studio(tmp_path) as studio:
        studio.serve("--workers", "0")
        nightly = {"steps": [{"type": "check_flow"}]}
        slow = f"select n from numbers where {pausing(600_000)}"
        key = studio.apply({"slow": slow}, scenarios={"nightly": nightly})
        number = studio.build(key, "slow")
        run = studio.api("POST", f"projects/{key}/scenarios/nightly/runs/", {})

        runs = new_tab(studio, key)
        runs.page.goto(f"{studio.url}/projects/{key}/scenarios/{run['scenario_id']}/runs")
        waiting = runs.page.get_by_text("This run waits")
        expect(waiting).to_be_visible()
        flow = new_tab(studio, key)
        expect(flow.drawer).to_contain_text("No worker is alive")
        status = new_tab(studio, key)
        status.click("See the workers", "link")
        workers = status.page.get_by_role("region", name="Workers")
        expect(workers).to_contain_text("No worker is alive")
        expect(status.page.get_by_role("region", name="Queue")).to_contain_text(f"Job {number}")
        expect(status.page.get_by_role("region", name="Disk")).to_contain_text(key)

        studio.worker("--workers", "1")
        expect(workers.get_by_role("link", name="slow")).to_be_visible()
        expect(workers).to_contain_text("1 of 1")
        expect(flow.drawer).not_to_contain_text("No worker is alive")
        expect(waiting).to_have_count(0)
        studio.api("POST", f"projects/{key}/jobs/{number}/abort/")
        for tab in (runs, flow, status):
            tab.page.close()
