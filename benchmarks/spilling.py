"""A join and a group on more data than a memory limit of 1 GB holds. It needs Linux's /proc."""

import argparse
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from benchmarks.large import checksum, checksum_of, recipe, time_copy, write_flow
from benchmarks.serving import Server, serving

LIMIT, TARGET_MB = "1GB", 1500
TABLES = {
    "accounts": "select range as account, repeat(hash(range)::text, 5) as label from range({rows})",
    "payments": "select range * 7919 % {rows} as account, range % 1000 as cents from range({rows})",
}
RECIPES = {
    "joined": recipe(
        "join",
        "payments",
        "accounts",
        joins=[{"type": "left", "conditions": [{"left": "account", "right": "account"}]}],
    ),
    "totals": recipe(
        "group", "joined", keys=["label"], aggregates=[{"function": "sum", "column": "cents"}]
    ),
    "proof": recipe("sql", "totals", query=checksum("totals")),
}
BY_HAND = """
    select label, sum(cents)::bigint from payments left join accounts using (account)
    group by label order by label"""


def family(process: int) -> Iterator[int]:
    yield process
    with suppress(OSError):
        for listed in Path(f"/proc/{process}/task").glob("*/children"):
            for child in listed.read_text().split():
                yield from family(int(child))


def megabytes(process: int, file: str, field: str) -> float:
    with suppress(OSError):
        if found := re.search(
            rf"^{field}:\s+(\d+)", Path(f"/proc/{process}/{file}").read_text(), re.M
        ):
            return int(found[1]) * 1024 / 1e6
    return 0


def spilled_megabytes(server: Server) -> float:
    with suppress(OSError):
        files = (server.studio.folder / "home" / "scratch").glob("*/duckdb_temp*")
        return float(sum(each.stat().st_size for each in files) / 1e6)
    return 0


def measure(files: dict[str, Path], folder: Path, virtual: list[str], expected: object) -> str:
    """On a new server, so the job also makes the sources' typed copies."""
    with serving(FLOWSTUDIO_MEMORY_LIMIT=LIMIT) as server, ThreadPoolExecutor(1) as pool:
        key = server.apply(write_flow(folder, files, RECIPES, virtual))
        root, together, spilled = server.studio.server.pid, 0.0, 0.0
        job = pool.submit(server.build, key, "totals")
        while wait([job], 0.25).not_done:
            # Proportional sizes count once the pages that forked workers share.
            together = max(together, sum(megabytes(p, "smaps_rollup", "Pss") for p in family(root)))
            spilled = max(spilled, spilled_megabytes(server))
        seconds = job.result().seconds
        peak = max(megabytes(each, "status", "VmHWM") for each in family(root))
        server.build(key, "proof")
        assert server.rows(key, "proof") == expected
    sizes = " | ".join(f"{each:,.0f} MB" for each in (spilled, peak, together))
    return f"{seconds:.1f} s | {sizes} | {'yes' if spilled and peak < TARGET_MB else 'no'}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=15_000_000)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        files = {table: folder / f"{table}.parquet" for table in TABLES}
        with duckdb.connect(config={"temp_directory": str(folder / "spill")}) as database:
            for table, query in TABLES.items():
                time_copy(database, query.format(rows=options.rows), files[table])
                database.read_parquet(str(files[table])).create_view(table)
            time_copy(database, BY_HAND, folder / "expected.parquet")
            expected = checksum_of(database, folder / "expected.parquet")
        print("| The join | Time | Spilled | Worker's peak | All processes |", end=" ")
        print(f"Spills, under {TARGET_MB:,} MB |\n|---|--:|--:|--:|--:|---|")
        for case, virtual in {"Stored": [], "Virtual": ["joined"]}.items():
            print(f"| {case} | {measure(files, folder, virtual, expected)} |", flush=True)


if __name__ == "__main__":
    main()
