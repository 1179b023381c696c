"""Puts the browser's bundle into the wheel, so that installing a wheel needs no Node.js."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # A checkout serves its own static/, which `make` builds.
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building Flow Studio from source needs Node.js 20 or newer.")
        # In a copy, so that the wheel takes nothing stale from a checkout and leaves nothing in it.
        self.copy = tempfile.TemporaryDirectory()
        root, copy = Path(self.root), Path(self.copy.name)
        built = shutil.ignore_patterns("node_modules", "dist")
        for folder in ("frontend", "static"):
            shutil.copytree(root / folder, copy / folder, ignore=built)
        for command in (["ci", "--include=dev", "--no-audit", "--no-fund"], ["run", "build"]):
            subprocess.run([npm, *command], cwd=copy / "frontend", check=True)
        build_data["force_include"] |= {
            str(copy / "static"): "flowstudio/site/static",
            str(root / "templates"): "flowstudio/site/templates",
        }
