"""What must hold after any fault."""

import re
from collections import Counter
from pathlib import Path

import duckdb
from playwright.sync_api import expect

from flowstudio.core.schema import Column
from flowstudio.engines.queries import measure
from tests.faults.shop import BUILT, KEY
from tests.services import eventually

_PATIENCE = {"timeout": 60_000}
_UNREACHABLE = re.compile("net::ERR_|WebSocket|status of 503")


class Inspector:
    def __init__(self, rig):
        self.rig = rig
        self._seen = set()
        self._duckdb = duckdb.connect()

    def recovered(self):
        """Waits for the jobs, checks all, and brings the Flow up to date, by Retry if need be."""
        rig = self.rig
        for job in rig.active_jobs():
            rig.ended(job)
        self.nothing_is_amiss()
        [last] = rig.sql("SELECT id, state FROM jobs_job ORDER BY id DESC LIMIT 1")
        if last.state != "done":
            self._succeeds(rig.api("POST", f"jobs/{last.id}/retry/")["id"])
        assert {self.states()[name] for name in BUILT} == {"up_to_date"}
        assert self.results() == rig.shop.expected()

    def _succeeds(self, number):
        job = self.rig.ended(number)
        assert job["state"] == "done", job["message"]
        self.nothing_is_amiss()

    def nothing_is_amiss(self):
        """While no job is active."""
        versions = self.rig.sql("SELECT * FROM projects_version")
        self.versions_are_whole(versions)
        self.each_is_published_once(versions)
        self.the_page_shows_the_truth()

    def versions_are_whole(self, versions):
        assert self._seen <= {each.id for each in versions}, "A version is lost."
        for version in versions:
            files = [str(self.rig.versions / each) for each in version.files]
            assert all(Path(each).is_file() for each in files), version
            if files and version.id not in self._seen:
                schema = tuple(Column(name=name, type=kind) for name, kind, *_ in version.schema)
                found = measure(self._duckdb, f"FROM read_parquet({files})", schema)
                assert (found.rows, found.digests) == (version.rows, version.digests)
            self._seen.add(version.id)

    def each_is_published_once(self, versions):
        rig = self.rig
        activities = rig.sql("SELECT job_id, outputs, partition, state FROM jobs_activity")
        assert not {each.state for each in activities} & {"waiting", "queued", "running"}
        planned = Counter(each.job_id for each in activities)
        for job in rig.sql("SELECT id, total, ended FROM jobs_job"):
            assert job.total == job.ended == planned[job.id], job
        done = Counter((a.job_id, *a.outputs, a.partition) for a in activities if a.state == "done")
        published = Counter((each.job, each.item, each.partition) for each in versions if each.job)
        assert {*done.values(), *published.values()} <= {1}, "Something was published twice."
        # A redispatch is one activity, which publishes only the partitions that differ.
        split = rig.ids["by_shop"]
        assert {k for k in published if k[1] != split} == {k for k in done if k[1] != split}
        assert all((job, item, "") in done for job, item, _ in published if item == split)

    def the_page_shows_the_truth(self):
        tab, statuses = self.rig.tab, self._statuses()
        expect(tab.page.get_by_text("Live", exact=True)).to_be_visible(**_PATIENCE)
        for name in statuses.keys() & BUILT:
            node = tab.node(name).locator(".node")
            expect(node).to_have_attribute("data-state", statuses[name]["state"], **_PATIENCE)
        # A state may be what it was before the fault, but this number grows with each order.
        if (status := statuses["stacked"])["state"] == "up_to_date":
            expect(tab.node("stacked")).to_contain_text(f"{status['rows']} rows", **_PATIENCE)
        eventually(self._the_drawer_is_right)
        assert tab.page.evaluate("window.neverReloaded")
        assert [each for each in tab.errors if not _UNREACHABLE.search(each)] == []

    def _the_drawer_is_right(self):
        """It shows the last job that the page saw active."""
        shown = re.findall(r"Job (\d+) · (\w+)", "".join(self.rig.tab.drawer.all_inner_texts()))
        return all(self.rig.studio.job(KEY, job)["state"] == word.lower() for job, word in shown)

    def _statuses(self):
        found = self.rig.api("GET", "states/")["states"]
        return {name: found[key] for name, key in self.rig.ids.items() if key in found}

    def states(self):
        return {name: each["state"] for name, each in self._statuses().items()}

    def results(self):
        return {name: self.rig.studio.rows(KEY, name) for name in BUILT}

    def strays(self):
        """Files that belong to no version. Only a process that is killed may leave one."""
        rig = self.rig
        found = {
            str(path.relative_to(rig.versions)) for path in rig.versions.glob("[!_]*/*.parquet")
        }
        return found - {f for v in rig.sql("SELECT files FROM projects_version") for f in v.files}
