"""A partition's value is only ever a value: never a path, SQL, a variable or a spec."""

import re

import pyarrow as pa
import pyarrow.parquet as pq

from flowstudio.core.partitions.ids import id_of
from tests.partitions.flows import by, files, flow, partitions, redispatch, sql

NAMES = ["a", "it's", '"', "%", "%Y", "${x}", "a\nb", "*", "[ab]", "a|b,c", "\\N", " a", "k=v"]
VALUES = [*NAMES, "A", None, "", "../../up", "..", "') or true --", "\\", "é", "e\u0301"]


def rows_by_partition(studio, item, values):
    assert [*partitions(studio, item)] == sorted(id_of([each]) for each in values)
    return [studio.rows(item, partitions=id_of([each])) for each in values]


def test_values_from_a_column(studio):
    table = pa.table({"key": VALUES, "n": range(len(VALUES))})
    pq.write_table(table, studio.folder / "all.parquet")
    query = """
        select ${partition.key} as bare, '${partition.key}' as quoted, -- ${partition.key}
            '<${partition.key}>' as inside, n
        from dealt where key is not distinct from ${partition.key}
    """
    conditions = [{"column": "key", "value": "${partition.key}"}]
    picked = {"type": "filter", "inputs": ["all"], "settings": {"conditions": conditions}}
    datasets = {
        "all": files("all.parquet"),
        "cut": files("all.parquet") | by("key"),
        "dealt": redispatch("all") | by("key"),
        "seen": sql(query, "dealt") | by("key"),
        "picked": {"recipe": picked} | by("key"),
    }
    studio.apply(flow({"variables": {"x": "expanded"}}, **datasets))
    studio.build("seen", "picked", partitions=",".join(id_of([each]) for each in VALUES))
    rows = [[[value, str(n)]] for n, value in enumerate(VALUES)]
    for item in ("cut", "dealt", "picked"):
        assert rows_by_partition(studio, item, VALUES) == rows
    seen = [[[value, value, f"<{value or ''}>", n]] for ((value, n),) in rows]
    assert rows_by_partition(studio, "seen", VALUES) == seen
    store = studio.project.store.root
    for path in store.rglob("*.parquet"):
        assert re.fullmatch(r"versions/\w+/[0-9a-f]+\.parquet", str(path.relative_to(store)))


def test_values_from_paths(studio):
    for n, name in enumerate(NAMES):
        studio.write(f"in/{name}/data.csv", f"n\n{n}\n")
    source = files("in", pattern="%{key}/*.csv", marker="in/%{key}/_OK")
    studio.apply(flow(found=source | by("key"), copy=sql("from found", "found") | by("key")))
    studio.build()
    assert rows_by_partition(studio, "copy", NAMES) == [[[str(n), e]] for n, e in enumerate(NAMES)]


def test_a_spec_reaches_no_file_outside_the_source(studio):
    studio.write("in/a/data.csv", "n\n1\n")
    studio.write("data.csv", "n\n2\n")
    studio.write("other/data.csv", "n\n3\n")
    source = files("in", pattern="%{key}/data.csv") | by("key", missing_as_empty=True)
    studio.apply(flow(found=source, copy=sql("from found", "found") | by("key")))
    spec = r"../..\/other/\*/?/\N/\E"
    studio.build("copy", partitions=spec)
    assert [*partitions(studio, "copy", "rows").values()].count(0) == 6
    assert studio.rows("copy") == studio.rows("found", partitions=spec) == []
