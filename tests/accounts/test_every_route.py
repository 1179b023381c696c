"""Walks every route and socket as each kind of caller, against the table in routes.py."""

import json
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.conf import settings
from django.urls import URLResolver, get_resolver, resolve

from flowstudio.accounts.models import User, issue_token
from flowstudio.projects.flows import load
from flowstudio.scenarios.runs import request_run
from flowstudio.site.asgi import sockets
from flowstudio.site.status.probes import ProbesMiddleware
from tests.accounts.routes import FROM, LADDER, PROBES, SOCKETS
from tests.accounts.test_websocket import accepts
from tests.studio import HOST, ORDERS, new_client

FLOW = """
format: 1
key: shop
datasets:
  orders: {source: {type: files, path: orders.csv}}
  big: {checks: [{type: row_count, min: 1}]}
folders:
  reports:
recipes:
  compute_big: {type: sync, inputs: [orders], outputs: [big]}
  compute_reports: {type: export, inputs: [big], outputs: [reports], settings: {file_name: big}}
scenarios:
  nightly: {steps: [{type: check_flow}]}
"""
ROWS = [(least, row) for least, rows in FROM.items() for row in rows]
NO_NUMBERS = dict.fromkeys(("job", "run", "version", "checks", "propagation"), 0)


@pytest.fixture
def numbers(studio):
    """Of one of each thing that a route can name by number, all in the project `shop`."""
    studio.write("orders.csv", ORDERS)
    studio.apply(FLOW)
    job, project = studio.build(), studio.project
    [scenario] = load(project).flow.scenarios.values()
    return {
        "job": job["id"],
        "run": request_run(project, scenario, trigger="manual").pk,
        "version": studio.get("items/big/rows/")["version"],
        "checks": project.data_check_runs.get().pk,
        "propagation": studio.post("propagations/", {"node": "orders"}, 201)["id"],
    }


def url(path, numbers, key="shop"):
    return (path if path.startswith("/") else f"/api/v1/projects/{key}/{path}").format(**numbers)


def call(client, row, numbers, key="shop"):
    body = json.dumps(row.body or {}).replace('"{version}"', str(numbers["version"]))
    return client.generic(row.method, url(row.path, numbers, key), body, "application/json")


def client_of(who, project):
    client = new_client()
    if who != "stranger":
        # Being allowed to write Python must not stand in for a role.
        user = User.objects.create(
            username=who, is_superuser=who == "administrator", writes_python=True
        )
        if who in ("viewer", "editor", "owner"):
            project.members.create(user=user, role=who)
        client.force_login(user)
    return client


def verdict(response):
    status, is_json = response.status_code, response.get("Content-Type") == "application/json"
    assert status < 500 and status != 405
    if status == 401 or response.get("Location", "").startswith("/sign-in/?next="):
        return "sign in"
    if status == 404 and is_json and b"that you have a role in" in response.content:
        return "hidden"
    return "forbidden" if status == 403 else "admitted"


def expected(who, least):
    if LADDER.index(who) >= LADDER.index(least):
        return "admitted"
    if who == "stranger":
        return "sign in"
    return "hidden" if who == "non-member" and least != "administrator" else "forbidden"


def stored():
    """All rows that belong to projects."""
    configs = map(apps.get_app_config, ("projects", "jobs", "scenarios"))
    models = [model for each in configs for model in each.get_models()]
    return {model.__name__: [*model.objects.order_by("pk").values()] for model in models}


def _routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + (str(each.pattern).removeprefix("^") if prefix else str(each.pattern))
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, route)
        elif view := getattr(each.callback, "view_class", None):
            methods = (name for name in view.http_method_names if hasattr(view, name))
            yield from ((name.upper(), route) for name in methods if name != "options")
        else:
            yield "GET", route


def test_the_table_has_every_route_and_socket():
    listed = {
        (row.method, resolve(urlsplit(url(row.path, NO_NUMBERS)).path).route) for _, row in ROWS
    }
    assert set(_routes(get_resolver().url_patterns)) == listed
    *served, catch_all = (str(each.pattern) for each in sockets.routes)
    assert (served, catch_all) == ([f"api/v1/projects/<str:key>/{each}" for each in SOCKETS], "")
    assert ProbesMiddleware(None)._views.keys() == PROBES.keys()


def test_each_caller_gets_as_far_as_the_table_says(studio, numbers):
    clients = {who: client_of(who, studio.project) for who in LADDER}
    for who, client in clients.items():
        cookie = client.cookies.get(name := settings.SESSION_COOKIE_NAME)
        headers = {"host": HOST, "cookie": f"{name}={cookie.value}" if cookie else ""}
        for path, least in SOCKETS.items():
            assert accepts(headers, url(path, {})) == (expected(who, least) == "admitted"), who
        user = User.objects.filter(username=who).first()
        token = {"Authorization": f"Bearer {issue_token(user, 'Probe')[1]}"} if user else {}
        for path, least in PROBES.items():
            assert verdict(new_client().get(path, headers=token)) == expected(who, least), who

    wrong = []
    # What ends the project or a session comes last.
    last = [("DELETE", ""), ("POST", "/sign-out/")]
    for least, row in sorted(ROWS, key=lambda each: [each[1][:2] == end for end in last][::-1]):
        for who, client in clients.items():
            wanted = expected(who, least)
            if row.path == "/api/v1/openapi.json" and wanted == "admitted" and who != least:
                continue  # It is slow to make.
            if (found := verdict(response := call(client, row, numbers))) != wanted:
                wrong.append(f"{who}: {row.method} {row.path} is {found}, not {wanted}")
            if row.method == "GET" and (wanted != "admitted" or who == least == "viewer"):
                head = call(client, row._replace(method="HEAD"), numbers)
                assert head.status_code == response.status_code, (who, row)
    assert wrong == []


def test_a_viewer_gets_answers_and_changes_nothing(studio, numbers):
    viewer, before = client_of("viewer", studio.project), stored()
    for row in FROM["viewer"]:
        assert call(viewer, row, numbers).status_code == (row.status or 200), row
    for row in (*FROM["editor"], *FROM["owner"], *FROM["administrator"]):
        assert call(viewer, row, numbers).status_code == 403, row
    assert stored() == before


def test_numbers_reach_nothing_in_another_project(studio, numbers):
    """A duplicate has the same ids of items, and here the same owner."""
    studio.post("duplicate/", {"key": "mine"}, 201)
    before, rows = stored(), [row for _, row in ROWS if "{" in row.path or "{version}" in str(row)]
    assert rows
    for row in rows:
        assert call(studio.client, row, numbers, "mine").status_code == 404, row
    assert stored() == before
