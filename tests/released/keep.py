"""Stores a home, a backup, an archive and a flow file, for all later releases to open.

Run `python -m tests.released.keep` once for a release that stores something new.
"""

import json
import lzma
import sqlite3
import sys
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path

import yaml

from flowstudio import __version__
from tests.released.reading import KEY, MAIL_PASSWORD, PASSWORD, USER, walk
from tests.services import Studio, eventually

HERE = Path(__file__).parent
ORDERS = "id,city,amount,day\n" + "".join(
    f"{n},{('Oslo', 'Rome', 'Bern')[n % 3]},${n * 1.5 + n % 3},2024-05-0{1 + n % 2}\n"
    for n in range(40)
)
CITIES = "name;country\nOslo;Norway\nRoma;Italy\n"


def run(studio, *arguments):
    result = studio.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def fill(studio):
    def api(method, path, body=None):
        return studio.api(method, f"projects/{KEY}/{path}", body)

    def upload(name, text):
        path = f"/api/v1/projects/{KEY}/uploads/"
        return studio.http.post(path, files={"file": (name, text)}).json()

    def build(*targets, **options):
        job = studio.ended(KEY, studio.build(KEY, *targets, **options))
        assert job["state"] == "done", job["message"]

    studio.api("DELETE", "projects/example/")
    studio.api("POST", "projects/", {"key": KEY, "name": "Kept"})
    studio.api("POST", "accounts/", {"username": USER, "password": PASSWORD})
    studio.api("POST", "tokens/", {"name": "Script"})
    # Nothing connects to either: the reporter and the write are turned off.
    mail = {"type": "mail", "host": "mail.invalid", "user": "studio", "password": MAIL_PASSWORD}
    mail |= {"sender": "studio@mail.invalid", "recipients": ["team@mail.invalid"]}
    studio.api("POST", "channels/", {"name": "mail", "destination": mail})
    address = {"type": "sqlite", "path": "/srv/warehouse.db"}
    studio.api("POST", "connections/", {"name": "warehouse", "address": address})
    api("PUT", f"members/{USER}/", {"role": "viewer"})
    api("PATCH", "retention/", dict.fromkeys(("version_days", "job_days", "log_days")))

    flow = yaml.safe_load((HERE / "flow.yaml").read_text())
    for name, text in {"orders": ORDERS, "cities": CITIES}.items():
        source = {"type": "upload", "files": [upload(f"{name}.csv", text)]}
        flow["datasets"][name]["source"] = source
    (studio.folder / "flow.yaml").write_text(yaml.safe_dump(flow))
    run(studio, "apply", "flow.yaml")
    put = [{"path": "notes/a.txt", "upload": upload("a.txt", "Hello, ")["id"]}]
    api("POST", "items/inbox/files/", {"put": put})
    build("places", "forecast")
    build(all=True, partitions="*")
    variables = flow["variables"] | {"floor": 20}
    change = {"op": "update_project", "fields": {"variables": variables}}
    api("POST", "changes/", {"operations": [change]})
    number = api("POST", "scenarios/nightly/runs/", {})["id"]
    eventually(lambda: api("GET", f"scenario-runs/{number}/")["reported_at"])
    build(all=True, partitions="*")


def without_this_computer(home):
    """Its name is in the rows of workers, and its paths in the folders that were allowed."""
    with closing(sqlite3.connect(home / "flowstudio.sqlite3")) as database:
        database.executescript(
            "DELETE FROM jobs_runner; UPDATE jobs_activity SET runner = '';"
            "DELETE FROM administration_allowedfolder; DELETE FROM django_session; VACUUM"
        )


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def keep(folder, target):
    with Studio(folder) as studio:
        fill(studio.without_redis().serve())
        seen = walk(studio)
    without_this_computer(home := folder / "home")
    target.mkdir()
    (target / "answers.json.xz").write_bytes(lzma.compress(json.dumps(seen).encode()))
    (target / "flow.yaml").write_text(run(studio, "dump", KEY))
    run(studio, "archive", KEY, str(target / "archive.zip"))
    run(studio, "backup", str(target / "backup.zip"))
    with tarfile.open(target / "home.tar.xz", "w:xz") as file:
        file.add(home, "home", filter=anonymous)


if __name__ == "__main__":
    if (target := HERE / __version__).exists():
        sys.exit(f"{target} exists, and what was released never changes. Raise the version first.")
    with tempfile.TemporaryDirectory() as name:
        keep(Path(name), target)
