"""What can be told of the Compose file and the image without Docker."""

import re

import pytest

from tests.serving.compose import ROOT, passwords, services


@pytest.mark.parametrize("name", passwords())
def test_no_password_has_a_default(name):
    given = passwords()
    del given[name]
    with pytest.raises(KeyError, match=name):
        services(given)


def test_only_the_web_server_is_published_and_only_to_this_computer():
    ports = {name: each["ports"] for name, each in services(passwords()).items() if "ports" in each}
    assert ports == {"web": ["127.0.0.1:8000:8000"]}


def test_web_and_workers_share_their_files_and_settings():
    described = services(passwords())
    web, worker = described["web"], described["worker"]
    assert all(web[key] == worker[key] for key in ("volumes", "environment", "env_file"))
    assert f"home:{web['environment']['FLOWSTUDIO_HOME']}" in web["volumes"]
    assert "container_name" not in worker, "It could not be scaled."


def test_the_image_does_not_run_as_root():
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2]
    assert re.findall(r"^USER (.+)", last_stage, re.MULTILINE) == ["1000"]


def test_every_variable_is_documented():
    names = set(re.findall(r"\$\{(\w+)", (ROOT / "docker-compose.yml").read_text()))
    manual = (ROOT / "docs/deployment.md").read_text()
    assert [name for name in names if f"`{name}`" not in manual] == []
