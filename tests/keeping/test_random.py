"""Whatever happens between cleanups, nothing is lost that is current or that a reader holds."""

import os
import random

import pytest

from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.reading import versions_of
from flowstudio.projects.versions import numbered
from flowstudio.retention import cleaning
from flowstudio.storage.holds import Hold
from tests.folders.conftest import edit
from tests.keeping.helpers import NOTHING, clean, lost_files, retain
from tests.partitions.flows import D1, D2, D3, by, files, flow, redispatch, sql

BUILT = ("whole", "days", "inbox")


class World:
    def __init__(self, studio, chance):
        self.studio, self.chance, self.readers, self.edits = studio, chance, [], 0
        self.change_the_file()
        datasets = {
            "sales": files("sales.csv"),
            "split": files("sales.csv") | by("day"),
            "whole": sql("from sales", "sales"),
            "days": redispatch("sales") | by("day"),
        }
        studio.apply(flow({"folders": {"inbox": None}}, **datasets))
        retain(studio, **NOTHING)

    def change_the_file(self):
        days = self.chance.sample([D1, D2, D3], self.chance.randint(1, 3))
        self.rows = [[day, str(self.chance.randint(2, 3))] for day in sorted(days)]
        self.studio.write("sales.csv", "day,n\n" + "".join(f"{d},{n}\n" for d, n in self.rows))

    def build(self):
        self.change_the_file()
        self.studio.build("whole", "days", partitions="*", mode="upstream-all")
        assert self.studio.rows("whole") == self.studio.rows("days") == self.rows

    def fill(self):
        edit(self.studio, {self.chance.choice("ab"): self.chance.choice("xyz")})

    def restore(self):
        item = self.chance.choice(BUILT)
        if listed := self.studio.get(f"items/{item}/versions/")["versions"]:
            version = self.chance.choice(listed)["id"]
            self.studio.post(f"items/{item}/versions/{version}/restore/", status=204)

    def clear(self):
        self.studio.post(f"items/{self.chance.choice(BUILT)}/clear/", status=204)

    def edit_or_undo(self):
        if self.edits:
            self.studio.post("undo/")
        else:
            self.studio.configure(timezone="Asia/Tokyo")
        self.edits ^= 1
        assert self.studio.rows("split") == self.rows

    def delete_and_undo(self):
        self.studio.remove("compute_days", "days", "split", "inbox")
        self.clean_up()
        self.studio.post("undo/")

    def begin_to_read(self):
        """As an activity does, which may come back to any row and file that it saw."""
        project = self.studio.project
        hold, now, facts = Hold(project.store.home), load(project).flow, StoredFacts(project)
        keys = [e.version for item in now.items.values() for e in facts.current(item).values()]
        seen = numbered(keys)
        for source in (now.find_item("sales"), now.find_item("split")):
            seen += versions_of(facts, now, source, [*facts.listing(now, source).stamps])
        paths = [project.store.versions / file for each in seen for file in each.files]
        self.readers.append((hold, keys, paths))

    def stop_reading(self):
        if self.readers:
            self.readers.pop(self.chance.randrange(len(self.readers)))[0].release()

    def clean_up(self):
        project = self.studio.project
        before = [*project.partitions.order_by("pk").values()]
        clean(at_once=self.chance.random() < 0.4)
        assert [*project.partitions.order_by("pk").values()] == before
        assert not lost_files(project)
        for _, keys, paths in self.readers:
            assert len(numbered(keys)) == len(keys)
            assert all(path.exists() for path in paths)


@pytest.mark.parametrize("seed", range(int(os.environ.get("STATEFUL_EXAMPLES", "2"))))
def test_nothing_current_or_held_is_lost_and_all_else_goes(studio, monkeypatch, seed):
    monkeypatch.setattr(cleaning, "GRACE_SECONDS", 0)
    world = World(studio, chance := random.Random(seed))
    steps = [world.build, world.fill, world.restore, world.begin_to_read, world.stop_reading] * 2
    steps += [world.clear, world.edit_or_undo, world.delete_and_undo, *[world.clean_up] * 4]
    for _ in range(35):
        chance.choice(steps)()
    while world.readers:
        world.stop_reading()
    world.build()
    clean()
    assert (studio.stray_files(), lost_files(studio.project)) == (set(), [])
    assert len(studio.get("items/whole/versions/")["versions"]) == 1
    assert studio.rows("split") == world.rows
