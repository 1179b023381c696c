import json
import re
import signal
import socket
from pathlib import Path

import pytest

from tests.services import Studio, eventually, pausing, redis_program

SLOW = {"slow": f"select n from numbers where {pausing(3000)}"}


@pytest.fixture
def studio(tmp_path):
    with Studio(tmp_path, FLOWSTUDIO_LEASE_SECONDS="4") as studio:
        yield studio


def answers(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(path) == 0


def private_redis_of(studio):
    [record] = (studio.folder / "home").glob("server-*.json")
    return json.loads(record.read_text())["redis_url"].removeprefix("unix://")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_serve_leaves_nothing_behind(studio, number):
    redis_program()
    studio.serve()
    redis = private_redis_of(studio)
    assert answers(redis)
    studio.server.send_signal(number)
    status = studio.server.wait(30)
    eventually(lambda: not answers(redis))
    if number != signal.SIGKILL:
        assert status == 0
        assert not Path(redis).parent.exists()
        assert "Traceback" not in studio.server.output()


def test_a_job_goes_on_after_a_restart_and_the_example_stays_deleted(studio):
    key = studio.without_redis().serve().apply(SLOW)
    studio.api("DELETE", "projects/example/")
    number = studio.build(key, "slow")
    studio.activities_reach(key, number, ["running"])
    studio.server.terminate()
    assert studio.server.wait(30) == 0
    assert studio.serve().ended(key, number)["state"] == "done"
    assert studio.rows(key, "slow") == [{"n": 1}, {"n": 2}, {"n": 3}]
    assert [each["key"] for each in studio.api("GET", "projects/")["projects"]] == [key]


def test_without_redis_it_starts_quietly_and_stops_quietly_with_work_waiting(studio):
    queries = {f"slow_{n}": SLOW["slow"] for n in range(8)}
    key = studio.without_redis().serve("--workers", "2").apply(queries)
    number = studio.build(key, *queries)
    studio.activities_reach(key, number, ["running"] * 2 + ["queued"] * 6)
    studio.server.terminate()
    assert studio.server.wait(30) == 0
    assert not re.search("Traceback|WARNING", studio.server.output())


def test_a_second_serve_prints_a_link_to_the_first(studio):
    second = studio.without_redis().serve().run("serve", "--no-browser")
    assert second.returncode == 0
    assert "already running" in second.stderr
    assert f"{studio.url}/sign-in/?token=" in second.stdout


def test_a_taken_port_or_a_silent_redis_is_refused(studio):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = studio.run("serve", "--no-browser", "--port", str(taken.getsockname()[1]))
    assert (result.returncode, "Choose another" in result.stderr) == (2, True)
    studio.environment["REDIS_URL"] = f"unix://{studio.folder}/none.sock"
    result = studio.run("serve", "--no-browser", "--port", "0")
    assert (result.returncode, "Redis does not answer" in result.stderr) == (2, True)
