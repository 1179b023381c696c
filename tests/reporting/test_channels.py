import base64
import json
import socket

import pytest

from flowstudio.administration.channels import faults
from flowstudio.administration.models import Channel
from tests.receivers import PASSWORD, TOKEN, mail_server, webhook

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")


def put(studio, name, destination, status=200):
    body = json.dumps({"name": name, "destination": destination})
    response = studio.client.put(studio.url(f"/channels/{name}/"), body, "application/json")
    assert response.status_code == status, response.content
    return response.json()


def tried(studio, destination, status=200, **more):
    said = studio.post("/channel-test/", {"destination": destination, **more}, status)["message"]
    assert PASSWORD not in said and TOKEN not in said
    return said


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_mail_goes_with_its_password_only_to_a_trusted_server(admin, tls, security, monkeypatch):
    with mail_server(security, tls) as box:
        assert tried(admin, box.destination) == "Sent to studio@example.com."
        assert box.logins == [("studio", PASSWORD)] and len(box.mails) == 1
        wrong = box.destination | {"password": "wrong"}
        assert "refused the user and password" in tried(admin, wrong, 422)
        box.logins.clear()
        assert "another host" in tried(admin, box.destination | {"host": "localhost"}, 422)
        monkeypatch.delenv("SSL_CERT_FILE")
        assert "not trusted" in tried(admin, box.destination, 422)
        assert box.logins == [] and len(box.mails) == 1


def test_a_mail_server_says_what_it_does_not_take(admin, box):
    login = box.destination | {"user": "studio", "password": PASSWORD}
    assert "does not offer STARTTLS" in tried(admin, login | {"security": "starttls"}, 422)
    assert "does not speak TLS" in tried(admin, login | {"security": "tls"}, 422)
    assert "no sign-in" in tried(admin, login, 422)
    assert "550 No such user" in tried(admin, box.destination, 422, to=["nobody@example.com"])
    assert box.mails == box.logins == []
    said = tried(admin, box.destination, to=["nobody@example.com", "ada@example.com"])
    assert said == "Sent to ada@example.com. The mail server refused nobody@example.com."


def test_a_stored_password_goes_to_no_other_server_or_user(admin, tls):
    with mail_server("starttls", tls) as box, mail_server("starttls", tls) as other:
        admin.post("/channels/", {"name": "mail", "destination": box.destination}, 201)
        kept = box.destination | {"password": None}
        port = other.destination["port"]
        for change in ({"host": "localhost"}, {"port": port}, {"user": "x"}, {"security": "none"}):
            assert put(admin, "mail", kept | change, 400)["field"] == "destination.password"
            assert "password again" in tried(admin, kept | change, 400, channel="mail")
        put(admin, "mail", {"type": "webhook"}, 400)
        assert box.logins == other.logins == []
        put(admin, "mail", kept | {"recipients": ["ada@example.com"]})
        tried(admin, kept, channel="MAIL")
        assert box.logins == [("studio", PASSWORD)]
        put(admin, "mail", kept | {"user": ""})
        assert Channel.objects.get().sealed_secret == ""


def test_secrets_are_never_shown_and_others_get_only_names(admin, box, hook):
    mail = box.destination | {"user": "studio", "password": PASSWORD, "recipients": ["a@b.example"]}
    seen = [
        admin.post("/channels/", {"name": "mail", "destination": mail}, 201),
        admin.post("/channels/", {"name": "slack", "destination": hook.destination}, 201),
        admin.post("/channels/", {"name": "SLACK", "destination": hook.destination}, 400),
        put(admin, "slack", {"type": "webhook"}),
        put(admin, "slack", mail | {"password": None}, 400),
        admin.get("/channels/"),
        list(Channel.objects.values()),
    ]
    assert PASSWORD not in str(seen) and TOKEN not in str(seen)
    tried(admin, {"type": "webhook"}, channel="slack")

    bob = admin.colleague()
    assert bob.get("/channels/")["channels"] == [
        {"name": "mail", "type": "mail", "recipients": ["a@b.example"], "mail": None},
        {"name": "slack", "type": "webhook", "recipients": [], "mail": None},
    ]
    bob.post("/channels/", {"name": "new", "destination": hook.destination}, 403)
    tried(bob, hook.destination, 403)
    put(bob, "slack", hook.destination, 403)
    bob.delete("/channels/slack/", 403)
    admin.delete("/channels/slack/")
    assert len(hook.bodies) == Channel.objects.count() == 1


def test_bad_settings_are_refused_at_their_field(admin, box):
    addresses = ("ada", "a@b.example\nBcc: c@d.example", "a@b.example,c@d.example", "=?x?=@b.c")
    urls = ("file:///x", "ftp://h.invalid/", "http:///", "http://h.invalid:0/", "http://[h/", "")
    cases = [
        *((box.destination, "host", each) for each in ("", "h.invalid:25", "a..invalid", "a b")),
        *((box.destination, "sender", each) for each in addresses),
        (box.destination, "recipients", ["a@b.example"] * 51),
        (box.destination, "password", "pässword"),
        *(({"type": "webhook"}, "url", each + TOKEN) for each in (*urls, "http://h.invalid/\n")),
    ]
    for fields, key, value in cases:
        error = admin.post("/channels/", {"name": "c", "destination": fields | {key: value}}, 400)
        assert error["field"] == f"destination.{key}" and TOKEN not in error["message"]


def test_a_webhook_is_verified_and_may_have_a_password(admin, tls, monkeypatch):
    with webhook(tls) as hook:
        tried(admin, {"type": "webhook", "url": hook.url.replace("//", "//ada:p%40ss@") + "?q=é"})
        [(path, headers)] = hook.requests
        assert path == f"/hooks/{TOKEN}?q=%C3%A9" and "test" in hook.bodies[0]["text"]
        assert base64.b64decode(headers["Authorization"].split()[1]) == b"ada:p@ss"
        monkeypatch.delenv("SSL_CERT_FILE")
        assert "not trusted" in tried(admin, hook.destination, 422)


def test_a_webhooks_answer_is_neither_followed_nor_read_to_its_end(admin, hook):
    for answer, said in {
        (307, ""): "307 Temporary Redirect. Redirects are not followed.",
        (404, "no_service"): "404 Not Found: no_service.",
        (404, f"Cannot POST /hooks/{TOKEN}"): "404 Not Found.",
        (400, "endless"): "400 Bad Request.",
    }.items():
        hook.answers.append(answer)
        assert tried(admin, hook.destination, 422) == f"The webhook answered {said}"
    assert len(hook.requests) == 4


def test_a_server_that_stalls_is_given_up(admin, hook, box, monkeypatch):
    monkeypatch.setattr(faults, "ATTEMPT_SECONDS", 0.2)
    monkeypatch.setattr(faults, "SILENCE_SECONDS", 600)
    hook.answers += ["hang", "trickle"]
    for _ in range(2):
        assert "may have arrived" in tried(admin, hook.destination, 422)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        silent = box.destination | {"port": mute.getsockname()[1]}
        assert "Cannot reach" in tried(admin, silent, 422)
        monkeypatch.setattr(faults, "ATTEMPT_SECONDS", 600)
        monkeypatch.setattr(faults, "SILENCE_SECONDS", 0.05)
        assert "did not answer in time" in tried(admin, silent, 422)
