"""The package, installed in a new environment outside the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.services import Studio

ROOT = Path(__file__).resolve().parents[2]


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", ROOT, "--outdir", folder], check=True)
    return next(folder.glob("*.whl"))


@pytest.mark.parametrize("package", [wheel, lambda _: f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_it_serves_the_studio_and_builds_the_example(package, tmp_path):
    tools = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", tools.parent], check=True)
    install = [tools / "pip", "install", "--quiet", "--no-compile", package(tmp_path)]
    subprocess.run([*install, "--constraint", ROOT / "requirements.txt"], check=True)
    with Studio(tmp_path, command=[tools / "flowstudio"], PYTHONPATH="") as studio:
        studio.without_redis().serve()
        for page in ("/static/dist/studio.js", "/static/dist/studio.css", "/api/docs/"):
            assert studio.http.get(page).status_code == 200
        assert studio.run("build", "example", "--all").returncode == 0
        assert len(studio.rows("example", "top_customers")) == 10
