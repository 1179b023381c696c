"""Using the backend as the browser does, inside the test's own process."""

import json
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connections
from django.test import Client

from flowstudio.accounts.models import User
from flowstudio.administration.models import AllowedFolder
from flowstudio.jobs import running
from flowstudio.projects.flowfile.applying import apply_file
from flowstudio.projects.flowfile.text import read_flow_file
from flowstudio.projects.models import Project

HOST = "localhost:8000"
ORDERS = "id,city,amount\n1,Oslo,5\n2,Rome,20\n3,Oslo,30\n"
# orders → big → totals, and orders → copy.
SHOP = """
format: 1
key: shop
variables: {floor: 10, unused: 1}
datasets:
  orders: {source: {type: files, path: orders.csv}}
  big:
  totals:
  copy:
recipes:
  compute_big:
    type: sql
    inputs: [orders]
    outputs: [big]
    settings: {query: "select * from orders where amount > ${floor}"}
  compute_totals:
    type: group
    inputs: [big]
    outputs: [totals]
    settings: {keys: [city], aggregates: [{function: sum, column: amount, name: total}]}
  compute_copy: {type: sync, inputs: [orders], outputs: [copy]}
"""


def sql_flow(**queries):
    """A flow file with a SQL recipe for each dataset: a query, or a query and its inputs."""
    recipes = {}
    for name, given in queries.items():
        query, *inputs = [given] if isinstance(given, str) else given
        links = {"inputs": inputs, "outputs": [name]}
        recipes[f"compute_{name}"] = {"type": "sql", **links, "settings": {"query": query}}
    file = {"format": 1, "key": "shop", "datasets": dict.fromkeys(queries), "recipes": recipes}
    return json.dumps(file, ensure_ascii=False)


def new_client(**options):
    return Client(headers={"Host": HOST}, **options)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return result


@contextmanager
def in_background(function, *arguments):
    """Gives a future, and on leaving waits for it and raises what it raised."""

    def run():
        try:
            return function(*arguments)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(1) as pool:
        future = pool.submit(run)
        yield future
        future.result()


def outcomes(job, field="state"):
    return {", ".join(each["outputs"]): each[field] for each in job["activities"]}


class Broker:
    def __init__(self, task):
        self.task = task
        self.messages = deque()

    def delay(self, activity):
        self.messages.append(activity)

    def deliver(self, turn=0):
        """One message, and by default one activity."""
        with patch.object(running, "TURN_SECONDS", turn):
            self.task(self.messages.popleft())

    def drain(self):
        while self.messages:
            self.deliver(turn=3600)


class Studio:
    """Paths start at the project `shop`, unless they start with a slash."""

    def __init__(self, username, folder, broker):
        self.folder, self.broker = folder, broker
        self.user = User.objects.create(username=username, writes_python=True)
        AllowedFolder.objects.get_or_create(path=str(folder))
        self.client = new_client()
        self.client.force_login(self.user)

    def colleague(self):
        bob = Studio("bob", self.folder, self.broker)
        bob.join("editor")
        return bob

    def join(self, role="owner"):
        """Gives the user this role in every project."""
        for project in Project.objects.all():
            project.members.update_or_create(user=self.user, defaults={"role": role})

    @property
    def project(self):
        return Project.objects.get(key="shop")

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def apply(self, text):
        """Gives the change, if there was one."""
        _, change = apply_file(read_flow_file(self.write("flow.yaml", text)), self.folder, "Apply")
        self.join()
        return change

    def url(self, path):
        return f"/api/v1{path}" if path.startswith("/") else f"/api/v1/projects/shop/{path}"

    def get(self, path, /, status=200, **query):
        return _answer(self.client.get(self.url(path), query), status)

    def post(self, path, body=None, status=200):
        response = self.client.post(self.url(path), json.dumps(body or {}), "application/json")
        return _answer(response, status)

    def put(self, path, body, status=200):
        return _answer(self.client.put(self.url(path), body, "application/json"), status)

    def patch(self, path, body, status=200):
        return _answer(self.client.patch(self.url(path), body, "application/json"), status)

    def delete(self, path, status=204):
        return _answer(self.client.delete(self.url(path)), status)

    def upload(self, name, text):
        file = SimpleUploadedFile(name, text.encode())
        return _answer(self.client.post(self.url("uploads/"), {"file": file}), 201)

    def export(self, dataset, kind, **query):
        url = self.url(f"items/{dataset}/export/")
        return downloaded(self.client.get(url, {"format": kind, **query}))

    def nodes(self):
        flow = self.get("flow/")
        return {node["name"]: node for node in (*flow["zones"], *flow["items"], *flow["recipes"])}

    def id(self, name):
        return self.nodes()[name]["id"]

    def change(self, *operations, status=200, **more):
        return self.post("changes/", {"operations": operations, **more}, status)

    def update(self, node, /, *, status=200, base_revision=None, **fields):
        operation = {"op": "update", "id": self.id(node), "fields": fields}
        return self.change(operation, status=status, base_revision=base_revision)

    def configure(self, *, status=200, base_revision=None, **fields):
        operation = {"op": "update_project", "fields": fields}
        return self.change(operation, status=status, base_revision=base_revision)

    def step(self, action, status=200):
        """Undo or redo, also where that has to be confirmed."""
        revision = self.get("flow/")[f"{action}_to_confirm"]
        return self.post(f"{action}/", {"revision": revision}, status)

    def remove(self, *names, **more):
        return self.change(*({"op": "remove", "id": self.id(name)} for name in names), **more)

    def state(self, name):
        return self.get("states/")["states"][self.id(name)]

    def outdated(self):
        """The reason of each item that has one."""
        states = self.get("states/")["states"]
        found = {name: states.get(node["id"], {}) for name, node in self.nodes().items()}
        return {name: state["reason"] for name, state in found.items() if state.get("reason")}

    def rows(self, dataset, **query):
        return self.get(f"items/{dataset}/rows/", **query)["rows"]

    def start(self, *targets, status=201, **options):
        """Without targets, it builds all."""
        return self.post("jobs/", {"targets": targets, "all": not targets, **options}, status)

    def job(self, job):
        return self.get(f"jobs/{job['id']}/")

    def finish(self, job):
        self.broker.drain()
        return self.job(job)

    def build(self, *targets, ending="done", **options):
        job = self.finish(self.start(*targets, **options))
        assert job["state"] == ending, job["message"]
        return job

    def stray_files(self):
        """Files in the store that belong to no version."""
        project = self.project
        folder = project.store.versions
        known = {folder / file for each in project.versions.all() for file in each.files}
        return {path for path in folder.rglob("*") if path.is_file()} - known


def downloaded(response):
    assert response.status_code == 200, response.content

    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    data = async_to_sync(read)()
    assert len(data) == int(response["Content-Length"])
    return data


def _answer(response, status):
    assert response.status_code == status, response.content
    return response.json() if response.content else None
