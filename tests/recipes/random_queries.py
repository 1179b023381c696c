"""Random queries over a few names, so that columns, aliases and parameters often share one."""

from random import Random

NAMES = ["a", "b", "c", "d", "A", "t", "a_1"]
TABLES = {"t": ["a", "b", "c"], "u": ["b", "d", "a"]}


class Queries:
    def __init__(self, seed):
        self.random = Random(seed)

    def pick(self, *options):
        """Calls the one picked, if it is a function."""
        option = self.random.choice(options)
        return option() if callable(option) else option

    def maybe(self, make, chance=0.3):
        return make() if self.random.random() < chance else ""

    def name(self):
        return self.pick(*NAMES[:4], *NAMES[:3], *NAMES)

    def renames(self, columns):
        while True:
            old = self.random.sample(columns, self.random.randint(0, len(columns)))
            renames = {each: self.pick(self.name, self.name, "z", "order") for each in old}
            if len({renames.get(each, each).lower() for each in columns}) == len(columns):
                return renames

    def reference(self, tables):
        return self.maybe(lambda: f"{self.pick(*tables)}." if tables else "", 0.4) + self.name()

    def value(self, tables, depth):
        def ref():
            return self.reference(tables)

        def inner():
            return self.value(tables, depth - 1)

        def lambda_():
            return self.pick(
                f"list_transform([7], lambda {self.name()}: {ref()} * 3 + {ref()})[1]",
                f"[{ref()} - {ref()} for {self.name()} in [8] if {ref()} > 0][1]",
                f"list_transform([{{'a': 9}}], lambda {self.name()}: {self.name()}.a)[1]",
            )

        def subquery():
            source, own = self.source(depth - 1, tables)
            seen = [*own, *tables]
            alias = self.maybe(lambda: f" as {self.name()}")
            where = self.maybe(lambda: f" where {self.reference(seen)} > {self.reference(seen)}")
            return f"(select max({self.reference(seen)}){alias} from {source}{where})"

        if depth <= 0:
            return ref()
        return self.pick(
            *[ref] * 6,
            lambda: f"-{ref()}",
            lambda: f"({inner()} + {inner()})",
            lambda: f"{ref()}.abs()",
            lambda: f"hash(struct_pack({ref()})::varchar) % 99",
            lambda: f"{{'a': {ref()}}}.a",
            lambda_,
            lambda: f"({ref()} + unnest([{ref()}, 3]))",
            lambda: f"sum({ref()}) over (order by {ref()})",
            *([subquery, lambda: f"hash({self.pick(*tables)}::varchar) % 99"] if tables else []),
        )

    def table(self, depth, outer):
        name, alias = self.pick(*TABLES), self.pick("p", "q", "r", "a")
        if depth > 0 and self.random.random() < 0.3:
            name = f"({self.query(depth - 1, outer)})"
        elif self.random.random() < 0.5:
            return name, name
        return f"{name} {alias}{self.maybe(lambda: f'({self.name()})', 0.1)}", alias

    def source(self, depth, outer):
        left, first = self.table(depth, outer)
        if self.random.random() < 0.6:
            return left, [first]
        right, second = self.table(depth, [*outer, first])
        both = [first, second]
        kind = self.pick("", "left", "full", "semi")
        return self.pick(
            f"{left}, {right}",
            f"{left}, unnest([{self.name()}, 5]) {second}({self.name()})",
            f"{left} {kind} join {right} using ({self.name()})",
            f"{left} natural {kind} join {right}",
            f"{left} {kind} join {right} on {self.reference(both)} <= {self.reference(both)}",
        ), both

    def star(self, tables):
        return self.pick("*", f"{self.pick(*tables)}.*") + self.pick(
            *("", ""),
            f" exclude ({self.reference(tables)})",
            f" replace ({self.reference(tables)} * 2 as {self.name()})",
            f" rename ({self.name()} as {self.name()})",
        )

    def select(self, depth, outer):
        source, own = self.source(depth, outer)
        seen = [*own, *own, *outer]

        def value():
            return self.value(seen, depth)

        def aliased(text):
            return text + self.maybe(lambda: f" as {self.name()}", 0.5)

        def total():
            return f"{self.pick('sum', 'max', 'bit_xor')}({self.reference(seen)})"

        def item():
            return self.pick(*[lambda: aliased(value())] * 5, lambda: self.star(own))

        where = self.maybe(lambda: f" where {value()} % 3 > 0")
        if self.random.random() < 0.25:
            key = self.pick(self.name, value)
            having = self.maybe(lambda: f" having {self.pick(total, self.name, key)} % 2 = 0", 0.6)
            items = f"{aliased(key)}, {aliased(total())}"
            group = self.pick(
                key, "all", "1", self.name, f"grouping sets (({key}), ({self.name()}), ({key}))"
            )
            rest = f"{where} group by {group}{having}"
        else:
            items, rest = ", ".join(item() for _ in range(self.pick(1, 2, 3))), where
        rank = self.maybe(
            lambda: f" qualify rank() over (order by {value()}) < {self.name()}", 0.15
        )
        return f"select {items} from {source}{rest}{rank}", value

    def query(self, depth=2, outer=(), top=False):
        text, value = self.select(depth, outer)
        if self.random.random() < 0.15:
            operator = self.pick("union all", "union all by name", "except")
            text, value = f"{text} {operator} {self.select(depth - 1, outer)[0]}", self.name
        if top:
            text += self.maybe(lambda: f" order by {self.pick(value, self.name)}", 0.5)
        if depth > 0 and self.random.random() < 0.2:
            name = self.pick(*TABLES) + self.maybe(lambda: f"({self.name()})")
            text = f"with {name} as ({self.query(depth - 1, outer)}) {text}"
        return text
