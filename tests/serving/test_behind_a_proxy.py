"""The deployed settings. The test's client is in the place of the proxy."""

import re

import httpx
import pytest

from tests.services import Studio, free_port

HOST = "studio.example.com"
DEPLOYED = {"FLOWSTUDIO_HTTPS": "1", "FLOWSTUDIO_HOSTS": HOST}


def test_djangos_checks_for_deployment_find_nothing(tmp_path):
    done = Studio(tmp_path, **DEPLOYED).run("check", "--deploy", "--fail-level", "WARNING")
    assert (done.returncode, done.stderr) == (0, "")
    assert "no issues" in done.stdout


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FLOWSTUDIO_SECRET_KEY", "changeme"),
        ("FLOWSTUDIO_SECRET_KEY", "ab" * 40),
        ("FLOWSTUDIO_HTTPS", "yes"),
        ("FLOWSTUDIO_PROXIES", "*"),
    ],
)
def test_a_setting_that_would_weaken_the_studio_is_refused(tmp_path, name, value):
    done = Studio(tmp_path, **{name: value}).run("check")
    assert done.returncode == 2
    assert done.stderr.startswith(f"Error: {name} ")


def test_https_is_required_and_only_a_named_proxy_is_believed(tmp_path):
    port = free_port()
    with Studio(tmp_path, **DEPLOYED, FLOWSTUDIO_PROXIES="127.0.0.2") as studio:
        flags = ("--no-browser", "--no-redis", "--port", str(port))
        server = studio.start("serve", *flags, until="Open Flow Studio at")
        link = re.search(rf"at https://{HOST}(/\S+)", server.output())[1]

        def client(source, **headers):
            return studio.enter_context(
                httpx.Client(
                    base_url=f"http://127.0.0.1:{port}",
                    headers={"Host": HOST, **headers},
                    transport=httpx.HTTPTransport(local_address=source),
                    timeout=60,
                    trust_env=False,
                )
            )

        assert client("127.0.0.1").get("/tokens").headers["Location"] == f"https://{HOST}/tokens"

        secure = {"X-Forwarded-Proto": "https", "Origin": f"https://{HOST}"}
        proxy, direct = client("127.0.0.2", **secure), client("127.0.0.1", **secure)
        entered = proxy.get(link)
        assert entered.headers["Location"] == "/"
        assert entered.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
        assert all("; Secure" in each for each in entered.headers.get_list("Set-Cookie"))

        cookie = direct.get("/sign-in/").headers["Set-Cookie"].partition(";")[0]

        def guess(sender, forwarded):
            form = {"username": "eve", "password": "x", "csrfmiddlewaretoken": cookie.split("=")[1]}
            headers = {"Cookie": cookie, "X-Forwarded-For": forwarded}
            return sender.post("/sign-in/", data=form, headers=headers).status_code

        assert [guess(direct, f"192.0.2.{n}") for n in range(6)] == [200] * 5 + [429]
        # A proxy adds the address that it sees to whatever its client claimed.
        assert guess(proxy, "192.0.2.1, 127.0.0.1") == 429
        assert guess(proxy, "127.0.0.1, 192.0.2.1") == 200
