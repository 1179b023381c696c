"""The limits on guessing passwords."""

import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.backends import ModelBackend
from django.db import connections
from django.db.models import F

from flowstudio.accounts import links
from flowstudio.accounts.models import PasswordAttempt, User
from tests.studio import new_client, wait_until

IN, WRONG, BARRED = 302, 200, 429


@pytest.fixture(autouse=True)
def eve(db):
    return User.objects.create_user("eve", password="right")


def answer(password, username="eve", address="192.0.2.1", **headers):
    form = {"username": username, "password": password}
    return new_client().post("/sign-in/", form, REMOTE_ADDR=address, headers=headers)


def status(*arguments, **options):
    return answer(*arguments, **options).status_code


def guess(times, **options):
    assert [status("wrong", **options) for _ in range(times)] == [WRONG] * times


def let_pass(**time):
    PasswordAttempt.objects.update(at=F("at") - timedelta(**time))


@pytest.mark.parametrize("username", ["eve", "nobody"])
def test_the_page_says_when_to_try_again_whether_or_not_the_account_exists(username):
    guess(5, username=username)
    let_pass(minutes=4)
    page = answer("right", username)
    assert page.status_code == BARRED
    assert "Too many wrong passwords. Try again in 11 minutes." in page.text
    assert 600 < int(page["Retry-After"]) <= 660


def test_trying_while_barred_does_not_lengthen_the_wait():
    guess(5)
    let_pass(minutes=14)
    assert {status("wrong") for _ in range(6)} == {BARRED}
    let_pass(minutes=1)
    assert status("right") == IN
    assert not PasswordAttempt.objects.exists()


def test_one_address_cannot_lock_an_account_but_several_can():
    guess(5)
    assert status("right", address="192.0.2.9") == IN
    for last in (2, 3, 4):
        guess(5, address=f"192.0.2.{last}")
    assert status("right", address="192.0.2.9") == BARRED


def test_an_address_cannot_go_through_the_accounts_even_if_it_has_one():
    for number in range(50):
        assert status("right") == IN
        guess(1, username=f"user{number}")
    assert status("right") == BARRED
    assert status("right", address="192.0.2.9") == IN


@pytest.mark.parametrize(
    "disguise",
    [
        {"username": " \N{FULLWIDTH LATIN SMALL LETTER E}ve "},
        {"X-Forwarded-For": "198.51.100.7"},
        {"address": "::ffff:192.0.2.1"},
    ],
)
def test_another_spelling_is_no_new_start(disguise):
    guess(5)
    assert status("right", **disguise) == BARRED


def test_an_ipv6_network_is_one_address():
    guess(5, address="2001:db8::1")
    assert status("right", address="2001:db8::2:3") == BARRED
    assert status("right", address="2001:db8:0:1::1") == IN


def test_a_new_password_lets_its_account_in_at_once(eve):
    guess(5)
    eve.set_password("new")
    eve.save()
    assert status("new") == IN


def test_guessing_the_current_password_counts_too(eve):
    client = new_client(REMOTE_ADDR="192.0.2.1")
    client.force_login(eve)

    def change(current):
        body = {"current_password": current, "password": "a new long one"}
        return client.post("/api/v1/me/password/", body, "application/json")

    assert [change("wrong").status_code for _ in range(5)] == [400] * 5
    refusal = change("right")
    assert (refusal.status_code, refusal.json()["code"]) == (429, "too_many_attempts")
    assert 0 < int(refusal["Retry-After"]) <= 900
    assert status("right") == BARRED


def test_the_link_lets_a_barred_owner_in():
    link = links.sign_in_link("")
    guess(5, username="admin")
    assert status("any", "admin") == BARRED
    assert new_client().get(link, REMOTE_ADDR="192.0.2.1").url == "/"


def test_what_was_typed_as_a_username_is_not_stored():
    guess(1, username="my-password")
    assert "my-password" not in str(PasswordAttempt.objects.values().get())


def test_attempts_count_while_they_are_being_checked(transactional_db, monkeypatch):
    checking, release = [], threading.Event()

    def check_slowly(*arguments, **credentials):
        checking.append(credentials)
        release.wait()

    def try_one():
        try:
            return status("wrong")
        finally:
            connections.close_all()

    monkeypatch.setattr(ModelBackend, "authenticate", check_slowly)
    with ThreadPoolExecutor(8) as pool:
        try:
            tries = [pool.submit(try_one) for _ in range(8)]
            wait_until(lambda: len(checking) + sum(each.done() for each in tries) == 8)
        finally:
            release.set()
    assert len(checking) <= 5
    assert [each.result() for each in tries].count(BARRED) == 8 - len(checking)
