"""What the benchmarks on large data share: TPC-H's tables, Flows over Parquet files, and checks."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from shutil import copy, rmtree

import yaml
from duckdb import DuckDBPyConnection

from benchmarks.peers import program

Recipe = dict[str, object]

_CACHE = Path(__file__).resolve().parent.parent / ".scratch" / "tpch"


def tpch_tables(scale: float) -> dict[str, Path]:
    """Parquet files by name. They are generated once."""
    folder = _CACHE / f"{scale:g}"
    if not folder.exists():
        rmtree(draft := _CACHE / "draft", ignore_errors=True)
        command = [str(program("tpchgen-cli")), "parquet", f"--scale-factor={scale}"]
        subprocess.run([*command, f"--output-dir={draft}"], check=True, capture_output=True)
        draft.rename(folder)
    return {each.stem: each for each in folder.glob("*.parquet")}


def recipe(kind: str, *inputs: str, **settings: object) -> Recipe:
    return {"type": kind, "inputs": list(inputs), "settings": settings}


def write_flow(
    folder: Path,
    files: Mapping[str, Path],
    recipes: Mapping[str, Recipe],
    virtual: Sequence[str] = (),
) -> Path:
    """`recipes` is by output. The files are copied beside the Flow, where it may read them."""
    for file in files.values():
        if file.parent != folder:
            copy(file, folder)
    sources = {name: {"source": {"type": "files", "path": at.name}} for name, at in files.items()}
    flow = {
        "format": 1,
        "key": "large",
        "datasets": sources | {name: {"virtual": name in virtual} for name in recipes},
        "recipes": {f"compute_{name}": {**r, "outputs": [name]} for name, r in recipes.items()},
    }
    (path := folder / "flow.yaml").write_text(yaml.safe_dump(flow))
    return path


def checksum(table: str) -> str:
    """A query for one row that depends on every value and its place."""
    numbered = f"select row_number() over () as place, * from {table}"
    return f"select count(*) as n, sum(hash(hash(*columns(*))))::text as total from ({numbered})"


def checksum_of(database: DuckDBPyConnection, file: Path) -> list[dict[str, object]]:
    [(rows, total)] = database.execute(checksum(f"'{file}'")).fetchall()
    return [{"n": rows, "total": total}]


def time_copy(database: DuckDBPyConnection, query: str, target: Path) -> float:
    target.unlink(missing_ok=True)
    start = time.perf_counter()
    database.execute(f"COPY ({query}) TO '{target}' (FORMAT parquet)")
    return time.perf_counter() - start
