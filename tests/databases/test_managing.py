import json
from urllib.parse import quote

import pytest

from flowstudio.administration.connections import address_in, connection_named
from flowstudio.administration.models import Connection
from flowstudio.core.errors import DataError
from tests.projects.test_malformed_requests import mutations


@pytest.fixture
def admin(studio):
    studio.user.is_superuser = True
    studio.user.save()
    return studio


def put(studio, name, body, status=200):
    url = studio.url(f"/connections/{name}/")
    response = studio.client.put(url, json.dumps({"name": name} | body), "application/json")
    assert response.status_code == status, response.content
    return response.json()


def at(url):
    return {"address": {"type": "url", "url": url}}


def test_a_connection_is_tested_before_and_after_it_is_saved(admin, database):
    database.run("create table t (n int)")
    draft = {"address": database.entered, "password": database.password}
    assert "found 1 table." in admin.post("/connection-test/", draft)["message"]
    saved = admin.post("/connections/", {"name": "main", **draft}, 201)
    assert admin.post("/connections/", {"name": "MAIN", **draft}, 400)["field"] == "name"
    put(admin, "main", {"name": "renamed", "address": saved["address"]})
    admin.post("/connection-test/", {"address": saved["address"], "connection": "renamed"})
    admin.delete("/connections/renamed/")
    assert admin.get("/connections/") == {"connections": []}


def test_others_get_no_address_and_change_nothing(studio, sqlite):
    sqlite.register("main")
    assert studio.get("/connections/")["connections"] == [
        {"name": "main", "type": "sqlite", "allow_writes": False}
        | {"address": None, "has_password": None}
    ]
    studio.post("/connections/", {"name": "new", "address": sqlite.entered}, 403)
    studio.post("/connection-test/", {"address": sqlite.entered}, 403)
    put(studio, "main", {"address": sqlite.entered}, 403)
    studio.delete("/connections/main/", 403)


def test_a_stored_password_goes_to_no_other_server_or_user(admin, postgres, settings):
    postgres.register("main")
    for change in ({"host": "localhost"}, {"user": "other"}):
        moved = {"address": postgres.entered | change}
        assert put(admin, "main", moved, 400)["field"] == "password"
        admin.post("/connection-test/", moved | {"connection": "main"}, 400)
    url = f"postgresql://{postgres.user}@127.0.0.1:{postgres.port}/postgres"
    put(admin, "main", at(f"{url}?host=localhost"), 400)
    assert put(admin, "main", at(url))["has_password"]
    settings.SECRET_KEY = "another"
    admin.client.force_login(admin.user)
    with pytest.raises(DataError, match="enter it again"):
        address_in(connection_named("main"))
    assert not put(admin, "main", at(url) | {"password": ""})["has_password"]


@pytest.mark.parametrize(
    "url",
    [
        "mysql://u:hunter2@h.invalid/d",
        "mysql://u@h.invalid/d?charset=utf8&Password=hunter2",
        "mssql+pyodbc://u@h.invalid/d?PWD=hunter2",
        "mssql+pyodbc:///?odbc_connect=Server%3Dh.invalid%3BPWD%3Dhunter2",
        "oracle://?dsn=host%3Dh.invalid+password%3Dhunter2",
    ],
)
def test_a_secret_in_a_url_is_sealed_and_kept(admin, url):
    saved = admin.post("/connections/", {"name": "main", **at(url)}, 201)
    put(admin, "main", {"address": saved["address"], "allow_writes": True})
    address = address_in(connection_named("main"))
    assert "hunter2" in f"{address.password} {address.secret_options}"
    assert "hunter2" not in f"{admin.get('/connections/')} {Connection.objects.values()} {address}"


def test_a_password_in_the_query_signs_in(admin, postgres):
    url = f"postgres://{postgres.user}@127.0.0.1:{postgres.port}/postgres?password="
    saved = admin.post(
        "/connections/", {"name": "main", **at(url + quote(postgres.password, safe=""))}, 201
    )
    assert saved["address"]["url"] == f"{url}***"
    admin.post("/connection-test/", {"address": saved["address"], "connection": "main"})
    put(admin, "main", at(f"{url}***".replace("127.0.0.1", "localhost")), 400)


def test_an_unclear_address_is_refused_without_quoting_it(admin, settings):
    for url in (
        *("hunter2", "mysql://u:hunter2/d", "mysql://u:a@hunter2@h.invalid/d", "postgresql:///d"),
        *("mssql://h.invalid;password=hunter2", "mysql://h.invalid:1/d?pwd=hunter2@x", "sqlite://"),
        f"sqlite:///{settings.HOME}/flowstudio.sqlite3",
    ):
        error = admin.post("/connections/", {"name": "main", **at(url)}, 400)
        assert error["field"] == "address.url" and "hunter2" not in error["message"], url


def test_no_odd_value_crashes_saving(admin, tmp_path):
    for address in (
        {"type": "postgresql", "host": "h.invalid", "port": 1, "database": "d", "user": "u"},
        {"type": "sqlite", "path": str(tmp_path / "a ?#%41.db")},
        {"type": "url", "url": "mysql://u@h.invalid/d"},
    ):
        body = {"name": "main", "address": address, "password": "p"}
        assert admin.post("/connections/", body, 201)["address"].items() >= address.items()
        for each in mutations(body):
            url = admin.url("/connections/main/")
            assert admin.client.put(url, json.dumps(each), "application/json").status_code < 500
        admin.get("/connections/")
        Connection.objects.all().delete()


def test_the_uses_of_a_connection_are_listed(admin, shop, sqlite):
    sqlite.register("main")
    sqlite.register("idle")
    shop.update("orders", source={"type": "sql", "connection": "MAIN", "table": "t"})
    shop.update("compute_copy", type="write_table", settings={"connection": "main", "table": "u"})
    uses = shop.get("/connections/main/uses/")["uses"]
    assert [(each["project"], each["name"], each["writes"]) for each in uses] == [
        ("shop", "compute_copy", True),
        ("shop", "orders", False),
    ]
    assert shop.get("/connections/idle/uses/") == {"uses": []}
