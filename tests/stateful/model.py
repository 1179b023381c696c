"""A random Flow, and what it gives: worked out from scratch, by none of the product's code."""

from dataclasses import dataclass, field
from functools import cache

import duckdb

from tests.partitions.flows import D1, D2, D3, by, files, flow
from tests.stateful.recipes import NAMES, PYTHON, TEMPLATES, WIDE, Template, filled

DAYS = (D1, D2, D3)
WHOLE = ""
_TYPES = {"integer": "BIGINT", "float": "DOUBLE"}


@dataclass
class Source:
    daily: bool
    schema: list[tuple[str, str]]
    files: dict[str, list[dict[str, int]]]
    """By partition. They hold all of `NAMES`, whichever are declared."""


@dataclass
class Built:
    daily: bool
    virtual: bool = False
    inputs: list[str] = field(default_factory=list)
    recipe: Template | None = None
    cumulative: bool = False
    """Whether a day also reads the days before it."""


@dataclass(frozen=True)
class Table:
    columns: tuple[tuple[str, str], ...]
    rows: tuple[tuple[str | None, ...], ...]

    def sql(self):
        def row(cells):
            pairs = zip(cells, self.columns, strict=True)
            typed = (f"({cell or 'NULL'})::{kind}" for cell, (_, kind) in pairs)
            return f"({', '.join(typed)})"

        values = ", ".join(map(row, self.rows or [[None] * len(self.columns)]))
        names = ", ".join(name for name, _ in self.columns)
        return f"from (values {values}) t({names}) limit {len(self.rows)}"


@cache
def _database():
    return duckdb.connect(config={"threads": 1})


@cache
def _evaluated(query, inputs):
    """None if the query does not fit its inputs."""
    with _database().cursor() as cursor:
        for name, table in inputs:
            cursor.execute(f"create temp view {name} as {table.sql()}")
        try:
            result = cursor.sql(query)
        except duckdb.BinderException:
            return None
        if len({*result.columns}) < len(result.columns):
            return None
        kinds = ["DOUBLE" if str(each) == "DOUBLE" else "BIGINT" for each in result.types]
        rows = cursor.execute(f"select columns(*)::varchar from ({query})").fetchall()
        return Table(tuple(zip(result.columns, kinds, strict=True)), tuple(rows))


def random_row(random):
    return {name: random.randint(0, 3) for name in NAMES}


class Model:
    def __init__(self, random):
        self.bonus = 1
        self.items = {}
        for name, partitions in (("plain", [WHOLE]), ("daily", DAYS[:1])):
            rows = {each: [random_row(random) for _ in range(3)] for each in partitions}
            schema = [(each, "integer") for each in NAMES[:3]]
            self.items[name] = Source(name == "daily", schema, rows)
        for number in range(random.randint(6, 8)):
            self.items[name := f"d{number}"] = Built(daily=random.random() < 0.3)
            self.rewrite(name, random)

    def named(self, kind):
        return [name for name, each in self.items.items() if isinstance(each, kind)]

    def partitions(self, name):
        return [*self.items["daily"].files] if self.items[name].daily else [WHOLE]

    def upstream(self, name):
        """The built datasets that it needs, and itself."""
        if isinstance(item := self.items[name], Source):
            return set()
        return {name}.union(*map(self.upstream, item.inputs))

    def table(self, name, partitions=None):
        """None if a recipe on the way is broken."""
        parts = [self._part(name, each) for each in partitions or self.partitions(name)]
        if None in parts:
            return None
        return Table(parts[0].columns, tuple(row for each in parts for row in each.rows))

    def _part(self, name, partition):
        if isinstance(item := self.items[name], Source):
            spelt = {"integer": "{}", "float": "{}.0"}
            rows = (
                tuple(spelt[kind].format(row[column]) for column, kind in item.schema)
                for row in item.files[partition]
            )
            return Table(tuple((c, _TYPES[kind]) for c, kind in item.schema), tuple(rows))
        days = [d for d in DAYS if d == partition or (item.cumulative and d < partition)]
        inputs = tuple(
            (each, self.table(each, days if self.items[each].daily else None))
            for each in item.inputs
        )
        if any(table is None for _, table in inputs):
            return None
        return _evaluated(item.recipe.sql.replace("${bonus}", str(self.bonus)), inputs)

    def rewrite(self, name, random, python=False):
        """Gives it another recipe, which fits its inputs."""
        item, names = self.items[name], [*self.items]
        earlier = {n: table for n in names[: names.index(name)] if (table := self.table(n))}
        firsts = [each for each in earlier if self.items[each].daily or not item.daily]
        # Only what reads a built dataset can be skipped.
        weights = [len(earlier[n].columns) ** (3 if n in self.named(Built) else 1) for n in firsts]
        while True:
            [a] = random.choices(firsts, weights)
            b = random.choice([each for each in earlier if each != a])
            own = [column for column, _ in earlier[a].columns]
            p, q = random.sample(own if own[1:] else own * 2, 2)
            r, _ = random.choice(earlier[b].columns)
            # A dataset that reads a source mostly keeps several columns, for others to choose from.
            wide = a in self.named(Source) and random.random() < 0.8
            template = PYTHON if python else random.choice(WIDE if wide else TEMPLATES)
            item.inputs = [a, b] if "{b}" in template.sql else [a]
            item.recipe = filled(
                template, a=a, b=b, p=p, q=q, r=r, new=random.choice(NAMES), out=name
            )
            item.cumulative = item.daily and random.random() < 0.3
            item.virtual &= not python
            if self.table(name):
                return

    def flow_file(self):
        return flow(
            {"variables": {"bonus": self.bonus}},
            **{
                name: self._entry(name, item) | (by("day") if item.daily else {})
                for name, item in self.items.items()
            },
        )

    def _entry(self, name, item):
        if isinstance(item, Source):
            schema = [{"name": column, "type": kind} for column, kind in item.schema]
            pattern = {"pattern": "%Y-%M-%D.csv"} if item.daily else {}
            return files(name, **pattern) | {"schema": schema}
        since = {"day": {"function": "since_month_start"}}
        recipe = {
            "type": item.recipe.type,
            "settings": item.recipe.settings,
            "inputs": item.inputs,
            "dependencies": {
                n: since for n in item.inputs if item.cumulative and self.items[n].daily
            },
        }
        return {"virtual": item.virtual, "recipe": recipe}
