"""Migrating on start, and refusing what a newer release has made."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db.migrations.recorder import MigrationRecorder

from flowstudio import __version__
from flowstudio.core.errors import Refused
from flowstudio.framework.releases import is_newer
from flowstudio.retention.cleaning import clean_up
from tests.forking import run_forked
from tests.services import Studio, postgres_server


def test_releases_are_compared_by_their_numbers():
    assert [is_newer(each) for each in (__version__, "0.0.10", "", "text")] == [False] * 4
    assert is_newer("10.0.0rc1")


def test_a_newer_home_is_refused_untouched(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "release").write_text("999.1.0\n")
    environment = Studio(tmp_path).environment
    for verb in ("serve", "worker", "migrate"):
        assert "newer release of Flow Studio (999.1.0)" in run_forked(
            [verb], tmp_path, environment, 2
        )
    code = "from flowstudio.sdk import *\ntry: open_project('a')\nexcept UserError as e: print(e)"
    said = subprocess.check_output([sys.executable, "-c", code], env=environment, text=True)
    assert "Upgrade Flow Studio" in said
    assert [each.name for each in home.iterdir()] == ["release"]


def test_a_newer_database_is_refused_by_verbs_and_by_a_worker_that_was_left_running(db, own_home):
    MigrationRecorder.Migration.objects.create(app="projects", name="9999_later")
    with pytest.raises(CommandError, match=r"newer release .*projects\.9999_later"):
        call_command("allowedfolders")
    with pytest.raises(Refused, match="newer release"):
        clean_up()
    assert not (own_home / "release").exists()


def test_containers_that_share_only_postgresql_start_at_once(tmp_path):
    def start(name):
        environment = Studio(tmp_path / name, DATABASE_URL=url).environment
        return run_forked(["allowedfolders", "--json"], tmp_path, environment)

    with postgres_server() as url, ThreadPoolExecutor() as pool:
        assert {each.strip() for each in pool.map(start, "abc")} == {"[]"}
    assert (tmp_path / "a/home/release").read_text() == f"{__version__}\n"
