import re

import pytest
from django.urls import URLResolver, get_resolver

from tests.studio import HOST, new_client

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


def _paths(patterns, prefix="/"):
    for each in patterns:
        path = prefix + str(each.pattern)
        yield from _paths(each.url_patterns, path) if isinstance(each, URLResolver) else [path]


def _statuses(client, **headers):
    """Of every method on every route of the API."""
    values = {"key": "shop", "item": "orders"}
    paths = [
        re.sub(r"<\w+:(\w+)>", lambda match: values.get(match[1], "1"), path)
        for path in _paths(get_resolver().url_patterns)
        if path.startswith("/api/v1/")
    ]
    assert "/api/v1/projects/shop/jobs/1/abort/" in paths
    return {client.generic(m, path, headers=headers).status_code for path in paths for m in METHODS}


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer fs_unknown"}])
def test_no_route_answers_a_stranger(shop, headers):
    assert _statuses(new_client(), **headers) == {401}


@pytest.mark.parametrize("path", ["/", "/projects/shop", "/api/docs/"])
def test_pages_lead_a_stranger_to_the_sign_in(db, path):
    assert new_client().get(path).url.startswith("/sign-in/")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://localhost:8001"},
        {"Origin": "null"},
        {"Origin": "http://["},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_route_answers_another_origin(shop, headers):
    assert _statuses(shop.client, **headers) == {403}


def test_another_host_name_gets_no_answer(studio):
    headers = {"Host": "elsewhere.invalid", "Origin": "http://elsewhere.invalid"}
    assert studio.client.get("/api/v1/me/", headers=headers).status_code == 400


def test_a_session_needs_the_csrf_token_and_an_api_token_does_not(studio, settings):
    def create(client, **headers):
        response = client.post(
            "/api/v1/tokens/", {"name": "n"}, "application/json", headers=headers
        )
        return response.status_code

    browser = new_client(enforce_csrf_checks=True)
    browser.force_login(studio.user)
    browser.cookies[settings.CSRF_COOKIE_NAME] = "a" * 32
    assert create(browser, Origin=f"http://{HOST}") == 403
    assert create(browser, Origin=f"http://{HOST}", X_CSRFToken="a" * 32) == 201
    secret = studio.post("/tokens/", {"name": "Script"}, 201)["secret"]
    assert create(new_client(enforce_csrf_checks=True), Authorization=f"Bearer {secret}") == 201
