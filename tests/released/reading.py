"""Opening a stored home, and reading all that it holds through the API."""

import hashlib
import tarfile
from contextlib import contextmanager
from pathlib import Path

from tests.services import Studio

RELEASES = sorted(each.parent for each in Path(__file__).parent.glob("*/home.tar.xz"))
KEY, USER, PASSWORD, MAIL_PASSWORD = "kept", "ada", "kept for the tests", "not a real one"


@contextmanager
def serving(release, folder):
    with tarfile.open(release / "home.tar.xz") as file:
        file.extractall(folder, filter="data")
    with Studio(folder) as studio:
        yield studio.without_redis().serve()


def walk(studio):
    """The answer to each request, by its path. A file is given by its hash."""
    seen = {}

    def get(path):
        path = path.removeprefix("/") if path.startswith("/") else f"projects/{KEY}/{path}"
        return seen.setdefault(path, answer(studio, path))

    for path in ("/accounts/", "/channels/", "/connections/", "/tokens/", "members/", "retention/"):
        get(path)
    get("history/")
    get("states/")
    flow = get("flow/")
    for job in get("jobs/")["jobs"]:
        get(f"jobs/{job['id']}/")
        get(f"jobs/{job['id']}/activities/0/log/")
    for run in get("scenarios/nightly/runs/")["runs"]:
        get(f"scenario-runs/{run['id']}/")
    for run in get("items/cleaned/data-checks/runs/")["runs"]:
        get(f"items/cleaned/data-checks/runs/{run['id']}/")
    for item in flow["items"]:
        at = f"items/{item['name']}/"
        if item["kind"] == "dataset":
            get(f"{at}export/?format=json")
        if item["source"] or item["virtual"]:
            continue
        for version in (each["id"] for each in get(f"{at}versions/")["versions"]):
            if item["kind"] == "dataset":
                get(f"{at}rows/?version={version}")
            elif item["kind"] == "model":
                get(f"{at}model-versions/{version}/")
            else:
                for file in get(f"{at}files/?version={version}&search=.")["entries"]:
                    get(f"{at}files/content/?version={version}&path={file['path']}")
    return seen


def answer(studio, path):
    response = studio.http.get(f"/api/v1/{path}")
    assert response.is_success, f"{path}: {response.text}"
    return hashlib.sha256(response.content).hexdigest() if "/content/" in path else response.json()
