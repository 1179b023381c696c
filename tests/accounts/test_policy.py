"""The content security policy. Every browser test runs under it, and fails on a violation."""

import re

import pytest

from tests.studio import new_client


def policy(response):
    directives = map(str.split, response["Content-Security-Policy"].split(";"))
    return {name: set(sources) for name, *sources in directives}


@pytest.mark.parametrize(
    "path", ["/", "/sign-in/", "/sign-out/", "/api/docs/", "/nothing", "/static/icon.svg"]
)
def test_a_page_runs_only_our_scripts_and_reaches_no_other_origin(studio, path):
    for client in (studio.client, new_client()):
        found = policy(client.get(path))
        assert found["script-src"] == found["form-action"] == found["connect-src"] == {"'self'"}
        for closed in ("default-src", "base-uri", "object-src", "frame-ancestors"):
            assert found[closed] == {"'none'"}
        del found["style-src-attr"]
        for source in set().union(*found.values()):
            assert re.fullmatch(r"'none'|'self'|'nonce-[\w-]{22}'|data:", source)


def test_each_page_has_a_nonce_of_its_own(studio):
    pages = [studio.client.get("/") for _ in range(2)]
    nonces = [re.search(r' nonce="(.*?)"', page.text)[1] for page in pages]
    assert len(set(nonces)) == 2
    for page, nonce in zip(pages, nonces, strict=True):
        assert policy(page)["style-src"] == {"'self'", f"'nonce-{nonce}'"}


@pytest.mark.parametrize("name", ["page.html", "picture.svg", "script.js"])
def test_a_users_file_is_never_a_page_or_a_script(studio, name):
    studio.apply("{format: 1, key: shop, folders: {papers: {}}}")
    upload = studio.upload(name, "<svg><script>alert(1)</script></svg>")
    studio.post("items/papers/files/", {"put": [{"path": name, "upload": upload["id"]}]})
    response = studio.client.get(studio.url("items/papers/files/content/"), {"path": name})
    assert response["Content-Type"] == "application/octet-stream"
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Content-Disposition"].startswith("attachment")
    assert policy(response)["sandbox"] == set()
    assert set().union(*policy(response).values()) == {"'none'"}


def test_a_stale_form_gets_a_page_that_needs_no_inline_style(db):
    response = new_client(enforce_csrf_checks=True).post("/sign-in/")
    assert response.status_code == 403
    assert "This form was refused" in response.text
