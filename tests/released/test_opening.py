"""What each release stored opens whole, and builds to the same rows."""

import json
import lzma

import httpx
import pytest

from tests.forking import run_forked
from tests.released.reading import KEY, MAIL_PASSWORD, PASSWORD, RELEASES, USER, answer, serving
from tests.services import Studio

UNSEAL = """
from flowstudio.administration.models import Channel
from flowstudio.administration.sealing import unseal
print(unseal(Channel.objects.get().sealed_secret, "It"))
"""
CHANGING = {"last_sign_in", "sequence", "spark_missing", "explanation"}


@pytest.fixture(scope="module", params=RELEASES, ids=lambda each: each.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def answers(release):
    return json.loads(lzma.decompress((release / "answers.json.xz").read_bytes()))


@pytest.fixture(scope="module")
def studio(release, tmp_path_factory):
    with serving(release, tmp_path_factory.mktemp("released")) as studio:
        yield studio


def as_then(now, then):
    """Today's answer, without the fields that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {k: v if k in CHANGING else as_then(now.get(k), v) for k, v in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return [*map(as_then, now, then)]
    return now


def expect_rows(studio, answers, key=KEY):
    exports = {path: rows for path, rows in answers.items() if "/export/" in path}
    assert len(exports) > 20
    for path, rows in exports.items():
        found = answer(studio, path.replace(KEY, key, 1))
        # A join promises no order, and a model's last digits depend on the processor.
        found, rows = (sorted(each, key=str) for each in (found, rows))
        predicted = "/scored/" in path or "/judged/" in path
        assert found == [
            {k: pytest.approx(v) if predicted else v for k, v in row.items()} for row in rows
        ]


def test_there_is_a_release():
    assert RELEASES


def test_the_home_reads_as_it_did(studio, answers):
    for path, then in answers.items():
        assert as_then(answer(studio, path), then) == then, path


def test_its_passwords_still_work(studio):
    with httpx.Client(base_url=studio.url, trust_env=False) as http:
        [token] = http.get("/sign-in/").cookies.values()
        form = {"username": USER, "password": PASSWORD, "csrfmiddlewaretoken": token}
        http.post("/sign-in/", data=form)
        assert http.get(f"/api/v1/projects/{KEY}/").json()["role"] == "viewer"
    assert MAIL_PASSWORD in run_forked(["shell", "-c", UNSEAL], studio.folder, studio.environment)


def test_its_history_can_be_undone_and_all_of_it_builds(studio, answers):
    assert studio.api("POST", f"projects/{KEY}/undo/")["settings"]["variables"]["floor"] == 10
    studio.api("POST", f"projects/{KEY}/redo/")
    job = studio.ended(KEY, studio.build(KEY, all=True, mode="upstream-all", partitions="*"))
    assert {each["state"] for each in job["activities"]} == {"done"}
    expect_rows(studio, answers)


def test_the_flow_file_means_the_same(studio, release):
    before = studio.api("GET", f"projects/{KEY}/flow/")["revision"]
    run_forked(["apply", str(release / "flow.yaml")], studio.folder, studio.environment)
    assert studio.api("GET", f"projects/{KEY}/flow/")["revision"] == before


def test_the_archive_is_imported(studio, release, answers):
    arguments = ["unarchive", str(release / "archive.zip"), "--key", "imported"]
    run_forked(arguments, studio.folder, studio.environment)
    expect_rows(studio, answers, "imported")


def test_the_backup_is_restored(release, answers, tmp_path):
    def run(*arguments):
        return run_forked(arguments, tmp_path, Studio(tmp_path).environment)

    run("restore", str(release / "backup.zip"))
    rows = json.loads(run("export", KEY, "totals", "--format", "json"))
    assert rows == answers[f"projects/{KEY}/items/totals/export/?format=json"]
