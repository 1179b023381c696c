from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.studio import SHOP


def _count(request):
    with CaptureQueriesContext(connection) as queries:
        request()
    return len(queries)


def _counts(studio):
    studio.build()
    studio.get("flow/")
    return [
        _count(lambda: studio.get("flow/")),
        _count(lambda: studio.get("states/")),
        _count(lambda: studio.post("plan/", {"all": True, "mode": "upstream-all"})),
        _count(lambda: studio.get("jobs/")),
    ]


def test_queries_do_not_grow_with_the_flow(shop):
    few = _counts(shop)
    source = "{source: {type: files, path: orders.csv}}"
    datasets = "".join(f"  s{n}: {source}\n  d{n}:\n" for n in range(8))
    recipes = "".join(
        f"  r{n}: {{type: sync, inputs: [s{n}], outputs: [d{n}]}}\n" for n in range(8)
    )
    shop.apply(SHOP.replace("recipes:\n", f"{datasets}recipes:\n{recipes}"))
    assert _counts(shop) == few
    assert max(few) <= 9
