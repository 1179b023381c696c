"""Real servers for tests: Redis, PostgreSQL, and the studio's own processes."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

import httpx
import pytest
import yaml

from tests.forking import run_forked


def program(*names, package, search=None):
    """A program's path. Without it a test is skipped."""
    found = next(filter(None, (shutil.which(name, path=search) for name in names)), None)
    if found is None:
        pytest.skip(f"Needs {names[0]}: install it, on Debian with `apt-get install {package}`.")
    return found


def eventually(check, seconds=60):
    """The first true result of `check`. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, stop=signal.SIGTERM, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(stop)
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:
                process.kill()
                raise


def redis_program():
    return program("redis-server", "valkey-server", package="redis-server")


@contextmanager
def redis_server(port=None, stop=signal.SIGTERM):
    port = port or free_port()
    command = [redis_program(), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with running(command, stop, stdout=subprocess.DEVNULL, cwd=tempfile.gettempdir()):
        eventually(lambda: listens(port))
        yield f"redis://127.0.0.1:{port}/0"


class Postgres(ExitStack):
    """A new cluster, which can be stopped and started again."""

    def __init__(self, *flags):
        super().__init__()
        folders = [*sorted(Path("/usr/lib/postgresql").glob("*/bin")), os.environ["PATH"]]
        search = os.pathsep.join(map(str, folders))
        self._tools = Path(program("initdb", package="postgresql", search=search)).parent
        folder = self.enter_context(tempfile.TemporaryDirectory())
        user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
        if user:
            shutil.chown(folder, user)
        port, data = str(free_port()), f"{folder}/data"
        self._options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
        setup = [self._tools / "initdb", data, "--auth=trust", "--username=studio", "--no-sync"]
        subprocess.run([*setup, "--encoding=UTF8", "--locale=C"], check=True, **self._options)
        # Any other role needs its password.
        rules = "host all studio 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n"
        Path(data, "pg_hba.conf").write_text(rules)
        self._address = ["-h", "127.0.0.1", "-p", port]
        self._flags = ["-D", data, "-k", folder, "-F", *flags]  # -F: no fsync.
        self.url = f"postgres://studio@127.0.0.1:{port}/postgres"

    def start(self):
        server = [self._tools / "postgres", *self._address, *self._flags]
        options = {"stop": signal.SIGINT, "stderr": subprocess.DEVNULL, **self._options}
        self.process = self.enter_context(running(server, **options))
        ready = [self._tools / "pg_isready", "-q", *self._address, "-U", "studio"]
        eventually(lambda: subprocess.run(ready).returncode == 0)

    def stop(self, number):
        self.process.send_signal(number)
        self.process.wait(60)


@contextmanager
def postgres_server(*flags):
    with Postgres(*flags) as postgres:
        postgres.start()
        yield postgres.url


class Studio(ExitStack):
    """One home, the processes that run on it, and a signed-in client of its API."""

    def __init__(self, folder, command=(sys.executable, "-m", "flowstudio"), **environment):
        super().__init__()
        self.folder, self.command = folder, command
        inherited = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"FLOWSTUDIO_HOME": str(folder / "home")} | environment

    def without_redis(self):
        self.environment["PATH"] = str(self.folder)
        return self

    def run(self, *arguments):
        options = {"env": self.environment, "cwd": self.folder, "capture_output": True}
        return subprocess.run([*self.command, *arguments], text=True, timeout=120, **options)

    def start(self, *arguments, until):
        """Runs a verb in the background. Gives its process, once it has printed `until`."""
        path = self.folder / f"{arguments[0]}-{uuid4().hex[:6]}.log"
        with path.open("w") as log:
            options = {"env": self.environment, "cwd": self.folder, "stdout": log, "stderr": log}
            process = self.enter_context(running([*self.command, *arguments], **options))
        process.output = path.read_text
        eventually(lambda: until in path.read_text() or process.poll() is not None)
        assert until in path.read_text(), path.read_text()
        return process

    def serve(self, *flags, port=0):
        flags = ("--no-browser", "--port", str(port), *flags)
        self.server = self.start("serve", *flags, until="Open Flow Studio at")
        self.link, self.url = re.search(r"((http://[^/]+)\S+)", self.server.output()).groups()
        self.http = self.enter_context(httpx.Client(base_url=self.url, timeout=60, trust_env=False))
        shell = self.http.get(self.link, follow_redirects=True).text
        self.http.headers["X-CSRFToken"] = re.search(r'csrf-token" content="(\w+)', shell)[1]
        return self

    def worker(self, *flags):
        return self.start("worker", *flags, until="Running")

    def api(self, method, path, body=None):
        response = self.http.request(method, f"/api/v1/{path}", json=body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def apply(self, queries, key=None, **more):
        """A project with the source `numbers` (n = 1, 2, 3) and a SQL recipe for each query."""
        key = key or f"p{uuid4().hex[:8]}"
        if not (self.folder / f"{key}.csv").exists():
            (self.folder / f"{key}.csv").write_text("n\n1\n2\n3\n")
        datasets = {"numbers": {"source": {"type": "files", "path": f"{key}.csv"}}}
        datasets |= {name: {} for name in queries} | more.pop("datasets", {})
        recipes = {
            f"compute_{name}": {
                "type": "sql",
                "inputs": [each for each in datasets if re.search(rf"\b{each}\b", query)],
                "outputs": [name],
                "settings": {"query": query},
            }
            for name, query in queries.items()
        }
        flow = {"format": 1, "key": key, "datasets": datasets, "recipes": recipes, **more}
        (self.folder / f"{key}.yaml").write_text(yaml.safe_dump(flow))
        run_forked(["apply", f"{key}.yaml"], self.folder, self.environment)
        return key

    def build(self, key, *targets, **options):
        return self.api("POST", f"projects/{key}/jobs/", {"targets": targets, **options})["id"]

    def job(self, key, number):
        return self.api("GET", f"projects/{key}/jobs/{number}/")

    def activities_reach(self, key, number, states):
        eventually(lambda: [a["state"] for a in self.job(key, number)["activities"]] == states)

    def ended(self, key, number):
        eventually(lambda: self.job(key, number)["finished_at"])
        return self.job(key, number)

    def rows(self, key, dataset):
        return self.api("GET", f"projects/{key}/items/{dataset}/export/?format=json")


def pausing(milliseconds):
    """A condition that is true of every row, and takes its time."""
    return f"(select sleep_ms({milliseconds})) is null"
