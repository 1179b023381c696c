"""A server, two workers, Redis, PostgreSQL and an open page, and the ways to break them."""

import signal
import sys
from contextlib import ExitStack, contextmanager

import psycopg
import pytest
import redis
from celery import Celery
from playwright.sync_api import expect, sync_playwright
from psycopg.rows import namedtuple_row

from tests.browser.tab import Tab, launch
from tests.faults import processes
from tests.faults.shop import KEY, Shop, report_query
from tests.forking import run_forked
from tests.services import Postgres, Studio, eventually, free_port, redis_server

# A commit that asks for this standby takes effect, and then waits for ever to be answered.
_STANDBY = ("-c", "synchronous_standby_names=absent", "-c", "synchronous_commit=local")
_GATES = """
CREATE TABLE gate (item text, stage text);
CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    WHILE EXISTS (SELECT FROM gate WHERE item = NEW.item AND stage = 'publishing') LOOP
        PERFORM pg_sleep(0.02);
    END LOOP;
    IF EXISTS (SELECT FROM gate WHERE item = NEW.item AND stage = 'committed') THEN
        SET LOCAL synchronous_commit = on;
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER gate AFTER INSERT ON projects_version FOR EACH ROW EXECUTE FUNCTION pass_gate();
"""


class Rig(ExitStack):
    def __init__(self, folder, *, days, lease):
        super().__init__()
        self.shop, self.lease = Shop(folder, days), lease
        self._port, self._redis_port = free_port(), free_port()
        self._connection = None

    def start(self):
        if sys.platform != "linux":
            pytest.skip("Needs Linux, for /proc and prlimit.")
        self.postgres = self.enter_context(Postgres(*_STANDBY))
        self.postgres.start()
        self.callback(lambda: self._connection and self._connection.close())
        self._redis = self.enter_context(ExitStack())
        self._start_redis()
        self.redis = self.enter_context(redis.Redis.from_url(self._redis_url))
        settings = {"DATABASE_URL": self.postgres.url, "REDIS_URL": self._redis_url}
        settings["FLOWSTUDIO_LEASE_SECONDS"] = str(self.lease)
        settings["TMPDIR"] = str(self.shop.folder)  # What is killed cannot clean up.
        self.studio = studio = self.enter_context(Studio(self.shop.folder, **settings))
        run_forked(["apply", str(self.shop.flow_file())], studio.folder, studio.environment)
        self.sql(_GATES)
        self.workers = [studio.worker("--workers", "1") for _ in range(2)]
        self._serve()
        flow = self.api("GET", "flow/")
        self.ids = {each["name"]: each["id"] for each in (*flow["items"], *flow["recipes"])}
        [project] = self.sql("SELECT uid FROM projects_project WHERE key = %s", KEY)
        self.versions = studio.folder / "home/projects" / project.uid.hex / "versions"
        self._open_page()
        return self

    def _serve(self):
        self.studio.serve("--workers", "0", port=self._port)

    def _start_redis(self):
        self._redis_url = self._redis.enter_context(redis_server(self._redis_port, signal.SIGKILL))

    def _open_page(self):
        browser = launch(self.enter_context(sync_playwright()))
        self.tab = Tab(browser.new_page(viewport={"width": 1280, "height": 720}))
        page, self.frames = self.tab.page, []
        page.emulate_media(reduced_motion="reduce")
        page.on("websocket", lambda it: it.on("framereceived", lambda f: self.frames.append(f)))
        page.goto(f"{self.studio.link}&next=/projects/{KEY}")
        expect(page.get_by_text("Live", exact=True)).to_be_visible(timeout=60_000)
        page.evaluate("window.neverReloaded = true")

    def sql(self, statement, *values):
        self._connection = self._connection or psycopg.connect(
            self.postgres.url, autocommit=True, row_factory=namedtuple_row
        )
        cursor = self._connection.execute(statement, values or None)
        return cursor.fetchall() if cursor.description else None

    def api(self, method, path, body=None):
        return self.studio.api(method, f"projects/{KEY}/{path}", body)

    def build(self):
        return self.studio.build(KEY, "report")

    def abort(self, job):
        self.api("POST", f"jobs/{job}/abort/")

    def activities(self, *jobs):
        return self.sql("SELECT * FROM jobs_activity WHERE job_id = ANY(%s) ORDER BY id", [*jobs])

    def activity(self, job, output):
        """The first that builds it."""
        return next((a for a in self.activities(job) if self.ids[output] in a.outputs), None)

    def running(self):
        return self.sql("SELECT * FROM jobs_activity WHERE state = 'running' ORDER BY id")

    def active_jobs(self):
        return [row.id for row in self.sql("SELECT id FROM jobs_job WHERE finished_at IS NULL")]

    def ended(self, job):
        eventually(lambda: job not in self.active_jobs())
        return self.studio.job(KEY, job)

    def worker_of(self, activity):
        return next((w for w in self.workers if activity.runner.endswith(f":{w.pid}")), None)

    def of_all_workers(self, part):
        return [each for worker in self.workers for each in part(worker)]

    def await_workers(self):
        """Until both are idle and ask Redis for work."""
        eventually(lambda: self.redis.info("clients")["blocked_clients"] == len(self.workers))

    def replace(self, worker):
        worker.wait(60)
        self.workers[self.workers.index(worker)] = self.studio.worker("--workers", "1")

    def kill(self, worker):
        """As when its computer fails."""
        processes.send(processes.whole(worker), signal.SIGKILL)

    @contextmanager
    def without_server(self):
        self.studio.server.kill()
        self.studio.server.wait(60)
        try:
            yield
        finally:
            self._serve()

    @contextmanager
    def without_redis(self):
        """It comes back empty."""
        self._redis.close()
        try:
            yield
        finally:
            self._start_redis()

    @contextmanager
    def without_postgres(self, *, crash):
        if self._connection:
            self._connection = self._connection.close()
        self.postgres.stop(signal.SIGQUIT if crash else signal.SIGINT)
        try:
            yield
        finally:
            self.postgres.start()

    @contextmanager
    def without_consumers(self):
        """Messages then stay in Redis."""
        with processes.frozen(self.of_all_workers(processes.celery)):
            eventually(lambda: not self.redis.info("clients")["blocked_clients"])
            yield

    @contextmanager
    def without_room(self, ids):
        processes.limit_files(ids, 100)
        try:
            yield
        finally:
            everyone = self.of_all_workers(processes.whole) + processes.whole(self.studio.server)
            processes.limit_files(everyone)

    def deliver(self, activities):
        with Celery(broker=self._redis_url, set_as_current=False, fixups=[]) as app:
            for each in activities:
                app.send_task("flowstudio.run_activity", [each.id], queue="flowstudio")

    def edit_report(self):
        self.shop.bonus += 1
        fields = {"settings": {"query": report_query(self.shop.bonus)}}
        operation = {"op": "update", "id": self.ids["compute_report"], "fields": fields}
        self.api("POST", "changes/", {"operations": [operation]})

    @contextmanager
    def without_nodes(self, *names):
        """They are deleted, and that is undone afterwards."""
        removals = [{"op": "remove", "id": self.ids[name]} for name in names]
        self.api("POST", "changes/", {"operations": removals})
        try:
            yield
        finally:
            self.api("POST", "undo/")
