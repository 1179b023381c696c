"""The package, installed in a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.services import Studio

ROOT = Path(__file__).resolve().parents[2]
# Given the checkout's lock file, `npm ci` would unpack the checkout's modules again.
LINKING_NPM = """#!/bin/sh
[ "$1" = ci ] || exec "$REAL_NPM" "$@"
cmp package-lock.json "$FRONTEND/package-lock.json" && ln -s "$FRONTEND/node_modules" .
"""


def from_a_wheel(python, folder):
    """The wheel is made from the source archive, and installed with no Node.js on the path."""
    (npm := folder / "npm").write_text(LINKING_NPM)
    npm.chmod(0o755)
    environment = os.environ | {
        "PATH": f"{folder}{os.pathsep}{os.environ['PATH']}",
        "REAL_NPM": shutil.which("npm"),
        "FRONTEND": str(ROOT / "frontend"),
    }
    build = [sys.executable, "-m", "build", "--installer", "uv", ROOT, "--outdir", folder]
    subprocess.run(build, check=True, env=environment)
    install(next(folder.glob("*.whl")), python, env=os.environ | {"PATH": str(python.parent)})


def from_git(python, folder):
    """pip fetches and builds it, with the real `npm ci`, as for a user."""
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--no-cache-dir"]
    subprocess.run([*pip, "--wheel-dir", folder, f"git+{ROOT.as_uri()}"], check=True)
    install(next(folder.glob("*.whl")), python)


def install(wheel, python, **options):
    """uv links the dependencies from its cache, where pip would unpack each of them again."""
    command = [find_uv_bin(), "pip", "install", "--quiet", "--python", python, wheel]
    subprocess.run([*command, "--constraint", ROOT / "requirements.txt"], check=True, **options)


# Both have the same dependencies, so only one waits for scikit-learn to be compiled.
@pytest.mark.parametrize(
    ("install_it", "what"),
    [(from_a_wheel, "--all"), pytest.param(from_git, "top_customers", marks=pytest.mark.every)],
    ids=["wheel", "git"],
)
def test_it_serves_the_studio_and_builds_the_example(install_it, what, tmp_path, tmp_path_factory):
    tools = tmp_path / "venv/bin"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tools.parent], check=True)
    install_it(tools / "python", tmp_path_factory.mktemp("dist"))
    with Studio(tmp_path, command=[tools / "flowstudio"], PYTHONPATH="") as studio:
        studio.without_redis().serve()
        for page in ("/static/dist/studio.js", "/static/dist/studio.css", "/api/docs/"):
            assert studio.http.get(page).status_code == 200
        assert studio.run("build", "example", what).returncode == 0
        assert len(studio.rows("example", "top_customers")) == 10
