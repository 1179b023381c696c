"""The Flow that the faults strike, its sources, and what it must come to."""

import json
from collections import defaultdict

KEY = "shop"
BUILT = ("daily", "stacked", "scored", "by_shop", "report")
ENDLESS = 3_600_000

_CODE = """
import time
from contextlib import suppress
from pathlib import Path

from flowstudio.sdk import inputs, outputs, variables

rows, gate = inputs["stacked"].to_arrow(), Path(variables["gate"])
outputs["scored"].write(rows.slice(0, 1))
with suppress(FileNotFoundError):
    shutting = gate.read_text()
    gate.with_suffix(".reached").touch()
    while gate.read_text() == shutting:
        time.sleep(0.02)
outputs["scored"].write(rows.slice(1))
"""
_DAILY = {"partitioning": {"dimensions": [{"name": "day", "period": "day"}]}}
_ROWS = [{"name": "id", "type": "integer"}, {"name": "shop", "type": "string"}]
_ROWS += [{"name": "value", "type": "integer"}]
_DATASETS = {
    "orders": {"source": {"type": "files", "path": "orders", "pattern": "%Y-%M-%D.csv"}} | _DAILY,
    "rates": {"source": {"type": "files", "path": "rates.csv"}} | _DAILY,
    "pace": {"source": {"type": "files", "path": "pace.csv"}},
    "large": {"virtual": True} | _DAILY,
    "daily": _DAILY,
    "stacked": {},
    "scored": {"schema": _ROWS},
    "by_shop": {"partitioning": {"dimensions": [{"name": "shop"}]}},
    "report": {},
}


def report_query(bonus):
    return (
        f"select shop, count(*) as orders, (sum(value) + {bonus})::bigint as value "
        "from by_shop group by shop order by shop"
    )


def _recipes(bonus):
    pause = "(select sleep_ms(ms) from pace) is null"
    daily = "select id, shop, amount * rate as value from large, rates order by id"
    made = {
        "large": (
            "sql",
            ["orders"],
            {"query": "select id, shop, amount from orders where amount > 10"},
        ),
        "daily": ("sql", ["large", "rates"], {"query": daily}),
        "stacked": ("sql", ["daily", "pace"], {"query": f"from daily where {pause} order by id"}),
        "scored": ("python", ["stacked"], {"code": _CODE}),
        "by_shop": ("sync", ["scored"], {"redispatch": True}),
        "report": ("sql", ["by_shop"], {"query": report_query(bonus)}),
    }
    return {
        f"compute_{name}": {"type": kind, "inputs": inputs, "outputs": [name], "settings": settings}
        for name, (kind, inputs, settings) in made.items()
    }


class Shop:
    """Writes the files into a folder, and evaluates the Flow on them in plain Python."""

    def __init__(self, folder, days):
        self.folder, self.gate = folder, folder / "gate"
        self.days = [f"2024-02-{day:02}" for day in range(1, days + 1)]
        self.bonus = 0
        self._orders = {day: [] for day in self.days}
        self._rates = dict.fromkeys(self.days, 1)
        (folder / "orders").mkdir()
        for day in self.days:
            self.order(day, "north", 20)
            self.order(day, "south", 30)
        self.rate(self.days[0], 2)
        self.pace(0)

    def flow_file(self):
        flow = {"format": 1, "key": KEY, "variables": {"gate": str(self.gate)}}
        flow |= {"datasets": _DATASETS, "recipes": _recipes(self.bonus)}
        return self._write("shop.yaml", json.dumps(flow))

    def order(self, day, shop, amount):
        """An amount up to 10 changes no result, so all that follows `daily` is skipped."""
        self._orders[day].append((sum(map(len, self._orders.values())), shop, amount))
        self._table(f"orders/{day}.csv", ("id", "shop", "amount"), *self._orders[day])

    def rate(self, day, rate):
        self._rates[day] = rate
        self._table("rates.csv", ("day", "rate"), *self._rates.items())

    def pace(self, milliseconds):
        """How long the query of `stacked` pauses. One that has begun keeps its own."""
        self._table("pace.csv", ["ms"], [milliseconds])

    def expected(self):
        daily = [
            {"id": number, "shop": shop, "value": amount * self._rates[day]}
            for day, orders in self._orders.items()
            for number, shop, amount in orders
            if amount > 10
        ]
        stacked, shops = sorted(daily, key=lambda row: row["id"]), defaultdict(list)
        by_shop = sorted(stacked, key=lambda row: row["shop"])
        for row in by_shop:
            shops[row["shop"]].append(row["value"])
        report = [
            {"shop": shop, "orders": len(values), "value": sum(values) + self.bonus}
            for shop, values in shops.items()
        ]
        return dict(zip(BUILT, (daily, stacked, stacked, by_shop, report), strict=True))

    def _table(self, name, *rows):
        self._write(name, "".join(",".join(map(str, row)) + "\n" for row in rows))

    def _write(self, name, text):
        """Whole, and only if it differs: a new modification time outdates a source's readers."""
        if not (path := self.folder / name).exists() or path.read_text() != text:
            (draft := self.folder / "draft").write_text(text)
            draft.replace(path)
        return path
