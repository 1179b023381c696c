import io
import json

import pytest

from flowstudio.accounts import links
from flowstudio.accounts.models import User
from tests.accounts.test_signing_in import who
from tests.studio import new_client

PASSWORD = "a long secret"


def signed_in(username, password):
    client = new_client()
    client.post("/sign-in/", {"username": username, "password": password})
    return client


def test_an_administrator_adds_changes_and_deletes_an_account(root, studio):
    made = root.post("/accounts/", {"username": "Zoë", "password": PASSWORD}, 201)
    assert (made["administrator"], made["writes_python"], made["active"]) == (False, False, True)
    zoe = signed_in("Zoë", PASSWORD)
    assert root.patch("/accounts/zoë/", {"writes_python": True})["last_sign_in"]
    assert zoe.get("/api/v1/me/").json()["writes_python"]
    assert root.patch("/accounts/Zoë/", {"active": False})["writes_python"]
    assert who(zoe) is None

    seen = studio.get("/accounts/")["accounts"]
    assert [[*filter(None, each.values())] for each in seen] == [["ada"], ["root"]]
    assert len(root.get("/accounts/")["accounts"]) == 3
    root.delete("/accounts/Zoë/")
    root.delete("/accounts/Zoë/", 404)


def test_bad_names_and_weak_passwords_are_refused_at_their_field(root):
    for name in ("", "ADA", "..", "a/b", "a b", "a\n", "x" * 151):
        assert root.post("/accounts/", {"username": name}, 400)["field"] == "username"
    for password in ("", "short", "password123"):
        new = {"username": "eve", "password": password}
        assert root.post("/accounts/", new, 400)["field"] == "password"
    assert User.objects.count() == 2


def test_the_last_active_administrator_stays(root):
    root.post("/accounts/", {"username": "eve", "administrator": True}, 201)
    root.patch("/accounts/eve/", {"active": False})
    for change in ({"administrator": False}, {"active": False}):
        assert "last administrator" in root.patch("/accounts/root/", change, 400)["message"]
    assert "last administrator" in root.delete("/accounts/root/", 400)["message"]
    root.patch("/accounts/eve/", {"active": True})
    root.patch("/accounts/root/", {"administrator": False})
    root.patch("/accounts/root/", {"administrator": True}, 403)


def test_an_author_or_an_owner_is_not_deleted(shop, root):
    shop.colleague().update("big", description="Bob's")
    links.sign_in_link("")
    for name, why in {"bob": "history", "ada": "owner", "admin": "serve"}.items():
        assert why in root.delete(f"/accounts/{name}/", 400)["message"]
    assert shop.get("history/")["changes"][0]["author"] == "bob"


def test_a_new_password_keeps_this_session_and_ends_the_others(studio, root):
    studio.post("/me/password/", {"password": PASSWORD}, 204)
    other, change = signed_in("ada", PASSWORD), {"password": "another secret"}
    assert studio.post("/me/password/", change, 400)["field"] == "current_password"
    assert who(other) == "ada"
    studio.post("/me/password/", change | {"current_password": PASSWORD}, 204)
    assert (who(studio.client), who(other)) == ("ada", None)

    root.post("/accounts/ada/password/", {"password": "set by root"}, 204)
    assert (who(root.client), who(studio.client)) == ("root", None)
    assert who(signed_in("ada", "set by root")) == "ada"


@pytest.mark.parametrize("field", ["administrator", "active"])
def test_a_restart_does_not_bring_admin_back_and_the_command_line_does(root, run, field):
    link, client = links.sign_in_link(""), new_client()
    root.patch("/accounts/admin/", {field: False})
    assert links.sign_in_link("") == "/"
    client.get(link)
    assert who(client) is None
    assert run(f"accounts edit admin --{field}").status == 0
    client.get(links.sign_in_link(""))
    assert who(client) == "admin"


def test_the_verb(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(f"short\n{PASSWORD}\n"))
    assert run("accounts add eve --ask-password").status == 2
    assert run("accounts add eve --ask-password --administrator").status == 0
    assert who(signed_in("eve", PASSWORD)) == "eve"
    assert run("accounts edit eve --no-active").status == 2
    assert run("accounts").out == "ada\twrites Python, no password\neve\tadministrator\n"
    assert run("accounts add tom --no-active").status == 0
    assert [each["active"] for each in json.loads(run("accounts --json").out)] == [1, 1, 0]
    assert [run("accounts remove tom").status for _ in range(2)] == [0, 2]
