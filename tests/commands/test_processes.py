"""What only a process of its own can show."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.studio import ORDERS, SHOP, outcomes, sql_flow, wait_until


@pytest.fixture
def start(tmp_path, pytestconfig):
    def start(*arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "flowstudio", *arguments],
            cwd=pytestconfig.rootpath,
            env=os.environ | {"FLOWSTUDIO_HOME": str(tmp_path / "it's a [home]*")},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return process

    with ExitStack() as stack:
        yield start


def ended(process):
    out, err = process.communicate(timeout=120)
    assert "Traceback" not in err
    return process.returncode, out, err


def test_first_starts_and_builds_at_once_on_one_home(start, tmp_path):
    (tmp_path / "orders.csv").write_text(ORDERS)
    (file := tmp_path / "flow.yaml").write_text(SHOP)
    applies = [*map(ended, [start("apply", file), start("apply", file)])]
    assert [status for status, _, _ in applies] == [0, 0], applies
    builds = [*map(ended, [start("build", "shop", "--all", "--json") for _ in range(2)])]
    assert [status for status, _, _ in builds] == [0, 0], builds
    states = [state for _, out, _ in builds for state in outcomes(json.loads(out)).values()]
    assert states.count("done") == 3
    assert ended(start("export", "shop", "totals")) == (0, "city,total\nOslo,30\nRome,20\n", "")


def test_ctrl_c_aborts_the_job(start, tmp_path):
    (file := tmp_path / "flow.yaml").write_text(sql_flow(slow="select sleep_ms(3600000)::text s"))
    ended(start("apply", file))
    build = start("build", "shop", "slow", "--json")
    wait_until(lambda: [*tmp_path.glob("*/projects/*/versions/*")])
    build.send_signal(signal.SIGINT)
    status, out, err = ended(build)
    assert (status, outcomes(json.loads(out))) == (1, {"slow": "aborted"})
    assert "was aborted" in err
    assert [*tmp_path.rglob("*.parquet")] == []


def test_a_reader_that_stops_early_is_no_error(start):
    process = start("jsonschema")
    process.stdout.close()
    assert (process.stderr.read(), process.wait(120)) == ("", 0)


def test_a_refusal_is_one_line_and_status_2(start):
    assert ended(start("dump", "nope")) == (2, "", 'Error: There is no project "nope".\n')


def test_output_is_utf8_whatever_the_locale(start, tmp_path, monkeypatch):
    (tmp_path / "flow.yaml").write_text("{format: 1, key: shop, name: Zoë}", encoding="utf-8")
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert ended(start("apply", tmp_path / "flow.yaml"))[0] == 0
    assert "name: Zoë" in ended(start("dump", "shop"))[1]
