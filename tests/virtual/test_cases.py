"""A third of the recipes' data cases, folded into a reader, against what they store."""

from flowstudio.core.quoting import quote_name
from flowstudio.engines.connections import open_cursor
from flowstudio.engines.folding import over, traits_of
from flowstudio.engines.queries import text_rows, write_parquet
from flowstudio.engines.stability import unstable_part
from flowstudio.storage.store import Store
from tests.recipes.test_cases import CASES, _compile, _query, _sandbox


def test_a_folded_recipe_gives_what_it_stores(tmp_path):
    store, compared = Store(tmp_path), 0
    for (kind, name), case in [*CASES.items()][::3]:
        if "gives" not in case or kind == "python":
            continue
        tables = {alias: _query(table) for alias, table in case["inputs"].items()}
        alias = next(iter(tables), "v")  # The reader calls it what it calls its own input.
        reader = f"SELECT row_number() OVER (), * FROM {quote_name(alias)}"
        output = _compile(store, kind, case)[0]
        if unstable_part(output.query, frozenset()) or traits_of(output.query).collates:
            continue
        folded, file = over(output.query, tables), store.new_version_file("o")
        with open_cursor(_sandbox(store), case.get("timezone", "UTC")) as cursor:
            write_parquet(cursor, folded, store.versions / file)
            stored, direct = (
                text_rows(cursor, over(reader, {alias: each}), 1000)
                for each in (store.scan([file]), folded)
            )
        if case.get("any_order"):
            stored, direct = (sorted((row[1:] for row in e), key=repr) for e in (stored, direct))
        assert direct == stored, name
        compared += 1
    assert compared > 50
