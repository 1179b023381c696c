"""What a process loads before it does anything, which every verb pays for."""

import os
import subprocess
import sys

HEAVY = {
    *("celery", "channels_redis", "kombu", "redis", "uvicorn"),
    *("rest_framework", "psycopg", "sqlalchemy", "rich"),
    *("numpy", "pandas", "pyarrow", "scipy", "sklearn", "skops"),
}
FLOW = """
format: 1
key: small
datasets: {orders: {source: {type: files, path: orders.csv}}, copy: {}}
recipes: {compute_copy: {type: sync, inputs: [orders], outputs: [copy]}}
"""


def test_a_build_with_nothing_to_do_imports_nothing_heavy(tmp_path):
    (tmp_path / "orders.csv").write_text("id\n1\n")
    (tmp_path / "flow.yaml").write_text(FLOW)
    own = {"FLOWSTUDIO_HOME": str(tmp_path / "home"), "DATABASE_URL": "", "REDIS_URL": ""}

    def run(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "flowstudio", *arguments]
        return subprocess.run(
            command, env=os.environ | own, capture_output=True, text=True, check=True
        )

    run("apply", str(tmp_path / "flow.yaml"))
    run("build", "small", "copy")
    again = run("build", "small", "copy")

    assert again.stdout == "Nothing to build.\n"
    imported = {line.rpartition("|")[2].strip().split(".")[0] for line in again.stderr.splitlines()}
    assert "duckdb" in imported
    assert imported & HEAVY == set()
    assert not (tmp_path / "home" / "flowstudio.sqlite3-wal").exists()
