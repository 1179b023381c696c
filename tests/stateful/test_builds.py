"""After any series of edits and builds, an upstream build gives what building all anew would.

`STATEFUL_EXAMPLES` raises the number of series, and `STATEFUL_SEED` chooses others.
"""

import os
import shutil
from random import Random
from typing import get_args

from hypothesis import HealthCheck, Phase, note, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from flowstudio.core.planning.modes import Mode
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.jobs.starting import plan_build
from flowstudio.projects.restoring import restore
from tests.stateful.model import DAYS, Built, Model, Source, random_row
from tests.stateful.recipes import NAMES

# Drawn one by one, choices would mostly be the simplest, and Flows too plain to show a fault.
SEEDS = st.integers(0, 2**32)


class Builds(RuleBasedStateMachine):
    def __init__(self, studio):
        super().__init__()
        self.studio, self.model, self.writes = studio, None, 0

    def teardown(self):
        if self.model:
            self.studio.delete("")
            for name in self.model.named(Source):
                shutil.rmtree(self.studio.folder / name)

    @initialize(number=SEEDS)
    def start(self, number):
        self.random = random = Random(number)
        self.model = Model(random)
        for name in self.model.named(Source):
            self.write(name, *self.model.partitions(name))
        for name in self.model.named(Built):
            self.model.items[name].virtual = random.random() < 0.15
        self.apply()
        self.check_build(self.stored())

    @rule(number=SEEDS)
    def step(self, number):
        """Hypothesis turns whole rules off in each series, which would leave most of them dull."""
        # It also repeats its numbers, and the same change twice is none.
        self.random = random = Random(number + self.random.getrandbits(32))
        if not all(map(self.model.table, self.model.items)):
            self.apply(random)
        changes = {
            self.change_a_column: 8,
            self.change_rows: 3,
            self.change_source_schema: 4,
            self.change_recipe: 4,
            self.change_variable: 1,
            self.change_virtual: 2,
            self.change_declared_schema: 1,
            self.clear_or_restore: 1,
        }
        for change in random.choices([*changes], [*changes.values()], k=random.choice([1, 1, 2])):
            note(change.__name__)
            change(random)
        if random.random() < 0.3:
            self.build_anyhow(random)
        self.check_badges()
        if (stored := self.stored()) and random.random() < 0.7:
            self.check_build(stored if random.random() < 0.8 else [random.choice(stored)])

    def stored(self):
        return [each for each in self.model.named(Built) if not self.model.items[each].virtual]

    def write(self, name, partition):
        rows = self.model.items[name].files[partition]
        lines = [NAMES, *([str(row[each]) for each in NAMES] for row in rows)]
        note(f"{name} {partition}: {lines}")
        text = "".join(f"{','.join(each)}\n" for each in lines)
        path = self.studio.write(f"{name}/{partition or 'all'}.csv", text)
        self.writes += 1
        os.utime(path, (self.writes, self.writes))

    def apply(self, random=None):
        """With `random`, most recipes that the edit has broken are replaced."""
        for name in self.model.named(Built) if random else ():
            if not self.model.table(name) and random.random() < 0.85:
                self.model.rewrite(name, random)
        for name in self.model.named(Built):
            note(f"  {name}: {self.model.items[name]}")
        self.studio.apply(self.model.flow_file())

    def change_a_column(self, random):
        """In each source, so that most of the Flow has to be judged."""
        for name in self.model.named(Source):
            source, partition = self.model.items[name], random.choice(self.model.partitions(name))
            column, _ = random.choice(source.schema)
            for row in source.files[partition]:
                row[column] = random.randint(0, 3)
            self.write(name, partition)

    def change_rows(self, random):
        name = random.choice(self.model.named(Source))
        files, partition = self.model.items[name].files, random.choice(self.model.partitions(name))
        rows = files[partition]
        if partition and len(files) < len(DAYS) and random.random() < 0.7:
            files[partition := DAYS[len(files)]] = [random_row(random)]
        else:
            rows[:] = random.choice([rows[::-1], rows[1:], [*rows, random_row(random)]])
        self.write(name, partition)

    def change_source_schema(self, random):
        schema = self.model.items[random.choice(self.model.named(Source))].schema
        name, declared = random.choice(NAMES), [each for each, _ in schema]
        if name not in declared:
            schema.insert(random.randint(0, len(schema)), (name, "integer"))
        elif (choice := random.random()) < 0.3 and len(schema) > 2:
            del schema[declared.index(name)]
        elif choice < 0.65:
            kind = dict(schema)[name]
            schema[declared.index(name)] = (name, "float" if kind == "integer" else "integer")
        else:
            random.shuffle(schema)
        note(f"{schema}")
        self.apply(random)

    def change_recipe(self, random):
        name = random.choice(self.model.named(Built))
        python = not self.model.items[name].daily and random.random() < 0.02
        self.model.rewrite(name, random, python)
        self.apply(random)

    def change_variable(self, random):
        self.model.bonus = random.randint(0, 2)
        self.apply()

    def change_virtual(self, random):
        item = self.model.items[random.choice(self.model.named(Built))]
        item.virtual = not item.virtual and item.recipe.type != "python"
        self.apply()

    def change_declared_schema(self, random):
        """Until the next update of schemas, readers see the stored data through it."""
        name = random.choice(self.model.named(Built))
        if len(schema := self.studio.nodes()[name]["schema"] or ()) > 1:
            first, second, *rest = schema
            swapped = [
                one | {"name": other["name"], "stored_as": one["stored_as"] or one["name"]}
                for one, other in ((first, second), (second, first))
            ]
            schema = random.choice([[*swapped, *rest], [second, *rest], schema[::-1]])
            note(f"{name}: {schema}")
            self.studio.update(name, schema=schema)

    def clear_or_restore(self, random):
        if stored := self.stored():
            name, project = random.choice(stored), self.studio.project
            versions = [*project.versions.filter(item=self.studio.id(name)).order_by("pk")]
            if versions and random.random() < 0.7:
                note(f"Restores {name}")
                restore(project, name, random.choice(versions).pk)
            else:
                note(f"Clears {name}")
                self.studio.post(f"items/{name}/clear/", status=204)

    def options(self, targets, spec="*"):
        daily = [each for each in targets if self.model.items[each].daily]
        return {"partitions_by_item": dict.fromkeys(daily, spec)}

    def plan(self, targets, **options):
        return plan_build(self.studio.project, BuildRequest(targets=targets, **options))

    def build_anyhow(self, random):
        """It may be refused, or leave things half built."""
        target = random.choice(self.model.named(Built))
        options = self.options([target], random.choice(["*", *self.model.partitions("daily")]))
        options |= {"mode": random.choice(get_args(Mode)), "update_schemas": random.random() < 0.7}
        if options["mode"].startswith("outputs"):
            del options["partitions_by_item"]
            options["partitions"] = "*"
        note(f"Builds {target}: {options}")
        body = {"targets": [target], **options}
        response = self.studio.client.post(self.studio.url("jobs/"), body, "application/json")
        assert response.status_code in (201, 400), response.content
        if response.status_code == 201:
            assert "has a bug" not in str(self.studio.finish(response.json()))

    def check_badges(self):
        if stored := self.stored():
            plan = self.plan(stored, **self.options(stored))
            planned = {plan.flow.items[key].name for step in plan.steps for key in step.outputs}
            assert self.studio.outdated().keys() & stored == planned

    def check_build(self, targets):
        if not targets:
            return
        note(f"Builds upstream of {targets}")
        options = self.options(targets) | {"update_schemas": True}
        needed = set().union(*map(self.model.upstream, targets))
        expected = {name: self.model.table(name) for name in sorted(needed)}
        # What reads the output of Python code is checked against the schema of its last run.
        foreseeable = all(self.model.items[each].recipe.type != "python" for each in needed)
        if problems := self.plan(targets, **options).problems:
            assert None in expected.values() or not foreseeable, problems
            assert self.plan(targets, mode="upstream-all", **options).problems
            return
        job = self.studio.finish(self.studio.start(*targets, **options))
        note(
            str(
                [
                    (e["outputs"], e["partition"], e["state"], e["message"])
                    for e in job["activities"]
                ]
            )
        )
        if job["state"] == "failed" and None in expected.values() and not foreseeable:
            return
        assert job["state"] == "done"
        for name, table in expected.items():
            got = self.studio.get(f"items/{name}/rows/", limit=1000)
            assert table, name
            assert [each["name"] for each in got["columns"]] == [c for c, _ in table.columns], name
            assert tuple(map(tuple, got["rows"])) == table.rows, name
        again = self.plan(targets, **options)
        assert (again.steps, again.problems, again.schema_updates) == ((), (), {})
        assert needed.isdisjoint(self.studio.outdated())


def test_an_upstream_build_gives_what_building_all_would(studio):
    chosen = settings(
        max_examples=int(os.environ.get("STATEFUL_EXAMPLES", "4")),
        stateful_step_count=12,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=[*HealthCheck],
    )
    machine = seed(int(os.environ.get("STATEFUL_SEED", "0")))(lambda: Builds(studio))
    run_state_machine_as_test(machine, settings=chosen)
