from datetime import timedelta

import pytest

from flowstudio.accounts import links
from flowstudio.accounts.models import ApiToken, User
from tests.studio import new_client

pytestmark = pytest.mark.django_db


def who(client, **headers):
    return client.get("/api/v1/me/", headers=headers).json().get("username")


def test_the_link_signs_the_owner_in_until_signing_out():
    client = new_client()
    assert client.get(links.sign_in_link("")).url == "/"
    assert who(client) == "admin"
    assert not User.objects.get().has_usable_password()
    client.post("/sign-out/")
    assert who(client) is None


def test_a_link_leads_to_no_other_site():
    assert new_client().get(links.sign_in_link("") + "&next=//elsewhere.invalid/").url == "/"


@pytest.mark.parametrize("fault", ["forged", "garbled", "expired", "deactivated"])
def test_a_bad_link_signs_nobody_in(monkeypatch, fault):
    link, client = links.sign_in_link(""), new_client()
    match fault:
        case "forged":
            link = link.replace("token=", "token=M")
        case "garbled":
            link = "/sign-in/?token=%00%FF:é"
        case "expired":
            monkeypatch.setattr(links, "VALID_FOR", timedelta(seconds=-1))
        case "deactivated":
            User.objects.update(is_active=False)
    assert client.get(link).context["bad_link"]
    assert who(client) is None


@pytest.mark.parametrize(("password", "user"), [("right", "eve"), ("wrong", None), ("\0", None)])
def test_signing_in_with_a_password(password, user):
    User.objects.create_user("eve", password="right")
    client = new_client()
    client.post("/sign-in/", {"username": "eve", "password": password})
    assert who(client) == user


def test_a_token_is_shown_once_and_works_until_it_is_revoked(studio):
    token = studio.post("/tokens/", {"name": "Nightly"}, 201)
    secret = token.pop("secret")
    assert studio.get("/tokens/") == {"tokens": [token]}
    assert secret not in str(ApiToken.objects.values().get())
    assert who(new_client(), Authorization=f"Bearer {secret}") == "ada"
    bob = studio.colleague()
    assert bob.get("/tokens/") == {"tokens": []}
    bob.delete(f"/tokens/{token['id']}/", 404)
    studio.delete(f"/tokens/{token['id']}/")
    assert who(new_client(), Authorization=f"Bearer {secret}") is None


def test_the_token_of_a_deactivated_user_does_not_work(studio):
    secret = studio.post("/tokens/", {"name": "Nightly"}, 201)["secret"]
    User.objects.update(is_active=False)
    assert who(new_client(), Authorization=f"Bearer {secret}") is None
