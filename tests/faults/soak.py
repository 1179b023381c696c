"""Random faults, one upon the other, while jobs run. `make soak ARGS="--seed 7 --count 50"`.

The seed fixes the faults, their moments and the changes to the sources, but not the timing.
"""

import argparse
import json
import os
import random
import shutil
import signal
import tempfile
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

from tests.faults import processes
from tests.faults.checks import Inspector
from tests.faults.gates import Committed, InCode, Publishing
from tests.faults.rig import Rig
from tests.faults.shop import BUILT, KEY
from tests.forking import run_forked
from tests.services import Studio, eventually

DAYS, LEASE, FAULTS_BETWEEN_CHECKS = 8, 2, 5


class Faults:
    """Each gets the running activity. Those in `OF_USERS` wait for the project's lock."""

    OF_MACHINES = (
        *("kill_child", "kill_worker", "stop_worker", "kill_server", "freeze_worker"),
        *("restart_redis", "restart_postgres", "fill_disk", "deliver_twice"),
    )
    OF_USERS = ("abort", "second_job", "edit", "delete")

    def __init__(self, rig, dice, gate):
        self.rig, self.dice, self.gate = rig, dice, gate

    def _worker(self, activity):
        """The one that claimed it may have been replaced since."""
        return self.rig.worker_of(activity) or self.rig.workers[0]

    def _let_go(self):
        if self.gate:
            self.gate.open()

    def _await_end(self, activity):
        same = (activity.id, activity.attempt)
        eventually(lambda: same not in [(each.id, each.attempt) for each in self.rig.running()])

    def kill_child(self, activity):
        processes.send(processes.pool(self._worker(activity)), signal.SIGKILL)

    def kill_worker(self, activity):
        self.rig.kill(worker := self._worker(activity))
        self._let_go()
        self.rig.replace(worker)

    def stop_worker(self, activity):
        (worker := self._worker(activity)).send_signal(
            self.dice.choice([signal.SIGTERM, signal.SIGKILL])
        )
        self._let_go()
        self.rig.replace(worker)

    def kill_server(self, activity):
        with self.rig.without_server():
            self._let_go()

    def freeze_worker(self, activity):
        with processes.frozen(processes.whole(self._worker(activity))):
            self._let_go()
            self._await_end(activity)

    def restart_redis(self, activity):
        with self.rig.without_redis():
            self._let_go()
            time.sleep(self.dice.uniform(0, 0.5))

    def restart_postgres(self, activity):
        with self.rig.without_postgres(crash=self.dice.random() < 0.5):
            time.sleep(self.dice.choice([0, 0, LEASE + 0.5]))

    def fill_disk(self, activity):
        with self.rig.without_room(self.rig.of_all_workers(processes.pool)):
            self._let_go()
            self._await_end(activity)
            time.sleep(0.2)

    def lose_answer(self, activity):
        self._let_go()

    def deliver_twice(self, activity):
        self.rig.deliver(self.rig.activities(activity.job_id))

    def abort(self, activity):
        self.rig.abort(activity.job_id)

    def second_job(self, activity):
        self.rig.build()

    def edit(self, activity):
        self.rig.edit_report()

    def delete(self, activity):
        name, *readers = self.dice.choice([("scored", "compute_by_shop"), ("report",)])
        with self.rig.without_nodes(f"compute_{name}", name, *readers):
            self._let_go()
            self._await_end(activity)


def change_sources(shop, dice):
    """Some days' results change, and others come out the same."""
    shops = ["north", "south", "east", "west"]
    for day in dice.sample(shop.days, dice.randint(3, DAYS)):
        shop.order(day, dice.choice(shops), dice.choice([5, 15, 40]))
    if dice.random() < 0.3:
        shop.rate(dice.choice(shop.days), dice.randint(1, 9))
    shop.pace(dice.randint(0, 300))


def choose(rig, dice):
    """A kind of fault, and the gate at which it strikes. Without one, it strikes at any moment."""
    kind = dice.choice([*Faults.OF_MACHINES, *Faults.OF_USERS, "lose_answer"])
    output = dice.choice(["daily", "daily", *BUILT])
    if kind == "lose_answer":
        return kind, Committed(rig, output)
    gates = [None, None, InCode(rig)]
    if kind in Faults.OF_MACHINES:
        gates.append(Publishing(rig, output))
    return kind, dice.choice(gates)


def strike(rig, dice):
    """Gives the kind of fault and where it struck. It always finds an activity running."""
    kind, gate = choose(rig, dice)
    pause, faults = dice.uniform(0, 0.4), Faults(rig, random.Random(dice.random()), gate)

    def victim():
        if not rig.active_jobs():
            change_sources(rig.shop, dice)
            rig.build()
            time.sleep(0 if gate else pause)
        return gate.holding() if gate else next(iter(rig.running()), None)

    with gate or nullcontext():
        activity = eventually(victim, seconds=120)
        getattr(faults, kind)(activity)
    name = next(name for name, key in rig.ids.items() if key in activity.outputs)
    return kind, f"{name} {activity.partition}".strip() + f" {type(gate).__name__}" * bool(gate)


def settle(rig, inspector):
    """Sources or the Flow may have changed since the last job was planned."""
    for job in rig.active_jobs():
        rig.ended(job)
    inspector.nothing_is_amiss()
    [last] = rig.sql("SELECT id, state FROM jobs_job ORDER BY id DESC LIMIT 1")
    if last.state != "done":
        retry = rig.ended(rig.api("POST", f"jobs/{last.id}/retry/")["id"])
        assert retry["state"] == "done", retry["message"]
    job = rig.ended(rig.build())
    assert job["state"] == "done", job["message"]
    inspector.recovered()


def undisturbed(shop):
    """The same files and Flow, built once in a new home by the command line."""
    environment = Studio(shop.folder, FLOWSTUDIO_HOME=str(shop.folder / "calm")).environment

    def run(*arguments):
        run_forked(arguments, shop.folder, environment)

    run("apply", str(shop.flow_file()))
    run("build", KEY, "report")
    for name in BUILT:
        run("export", KEY, name, "--format", "json", "--output", f"{name}.json")
    return {name: json.loads((shop.folder / f"{name}.json").read_text()) for name in BUILT}


def soak(folder, seed, count):
    kinds, started = Counter(), time.monotonic()
    with Rig(folder, days=DAYS, lease=LEASE) as rig:
        inspector = Inspector(rig.start())
        for number in range(1, count + 1):
            kind, where = strike(rig, random.Random(f"{seed} {number}"))
            kinds[kind] += 1
            print(f"{number:4} {time.monotonic() - started:5.0f} s  {kind:17}{where}", flush=True)
            if number % FAULTS_BETWEEN_CHECKS == 0 or number == count:
                settle(rig, inspector)
        assert inspector.results() == undisturbed(rig.shop)
        messages = [each.message for each in rig.sql("SELECT message FROM jobs_activity")]
        assert not [each for each in messages if "has a bug" in each]
        print("Faults:", _tally(kinds.items()))
        for title, table in (("Jobs", "jobs_job"), ("Activities", "jobs_activity")):
            print(
                f"{title}:", _tally(rig.sql(f"SELECT state, count(*) AS n FROM {table} GROUP BY 1"))
            )
        [(again,)] = rig.sql("SELECT count(*) AS n FROM jobs_activity WHERE attempt > 1")
        print(f"Activities that started again: {again}")
    seconds = time.monotonic() - started
    print(f"Survived {count} faults in {seconds:.0f} s, with the results of an undisturbed build.")


def _tally(counts):
    return ", ".join(f"{count} {name}" for name, count in sorted(counts))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200, help="how many faults")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    # The user's own settings must not lead it to a real studio.
    for name in [*os.environ]:
        if name.startswith("FLOWSTUDIO_") or name in ("DATABASE_URL", "REDIS_URL"):
            del os.environ[name]
    folder = Path(tempfile.mkdtemp(prefix="flowstudio-soak-"))
    print(f"Seed {options.seed}. If it fails, the logs stay in {folder}.", flush=True)
    soak(folder, options.seed, options.count)
    shutil.rmtree(folder)


if __name__ == "__main__":
    main()
