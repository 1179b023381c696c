import pytest

from tests import receivers


@pytest.fixture
def admin(studio):
    studio.user.is_superuser = True
    studio.user.save()
    return studio


@pytest.fixture
def tls(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "server.pem"))
    return receivers.certified(tmp_path / "server.pem")


@pytest.fixture
def box():
    with receivers.mail_server() as box:
        yield box


@pytest.fixture
def hook():
    with receivers.webhook() as hook:
        yield hook
