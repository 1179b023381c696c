"""A project's graph of items and recipes, as one immutable value."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from flowstudio.core.data_checks import looked_up
from flowstudio.core.errors import NotFound, suggestion
from flowstudio.core.nodes import Item, Node, ProjectSettings, Recipe, Scenario, Zone


@dataclass(frozen=True, eq=False)
class Flow:
    settings: ProjectSettings
    nodes: Mapping[str, Node]

    @classmethod
    def of(cls, settings: ProjectSettings, nodes: Iterable[Node]) -> Self:
        return cls(settings, {node.id: node for node in nodes})

    @cached_property
    def items(self) -> dict[str, Item]:
        return {key: node for key, node in self.nodes.items() if isinstance(node, Item)}

    @cached_property
    def virtuals(self) -> frozenset[str]:
        return frozenset(key for key, item in self.items.items() if item.virtual)

    @cached_property
    def recipes(self) -> dict[str, Recipe]:
        return {key: node for key, node in self.nodes.items() if isinstance(node, Recipe)}

    @cached_property
    def zones(self) -> dict[str, Zone]:
        return {key: node for key, node in self.nodes.items() if isinstance(node, Zone)}

    @cached_property
    def scenarios(self) -> dict[str, Scenario]:
        return {key: node for key, node in self.nodes.items() if isinstance(node, Scenario)}

    @cached_property
    def parents(self) -> dict[str, Recipe]:
        """The recipe that builds each item that has one."""
        return {output: recipe for recipe in self.recipes.values() for output in recipe.outputs}

    @cached_property
    def readers(self) -> dict[str, list[Recipe]]:
        readers: dict[str, list[Recipe]] = {key: [] for key in self.items}
        for recipe in self.recipes.values():
            for item in self.inputs(recipe):
                readers[item.id].append(recipe)
        return readers

    @cached_property
    def order(self) -> tuple[Recipe, ...]:
        """Recipes after all that they depend on. Those on or behind a cycle are missing."""
        waiting: dict[str, int] = {}
        followers: dict[str, list[Recipe]] = {key: [] for key in self.parents}
        for recipe in sorted(self.recipes.values(), key=lambda recipe: recipe.name):
            built = [key for key in self.awaited(recipe) if key in self.parents]
            waiting[recipe.id] = len(built)
            for key in built:
                followers[key].append(recipe)
        ready = deque(self.recipes[key] for key, count in waiting.items() if not count)
        order = []
        while ready:
            order.append(recipe := ready.popleft())
            readers = (each for output in recipe.outputs for each in followers[output])
            for reader in sorted(readers, key=lambda each: each.name):
                waiting[reader.id] -= 1
                if not waiting[reader.id]:
                    ready.append(reader)
        return tuple(order)

    @cached_property
    def _by_name(self) -> dict[str, Item | Recipe]:
        nodes: list[Item | Recipe] = [*self.items.values(), *self.recipes.values()]
        return {node.name.casefold(): node for node in nodes}

    def inputs(self, recipe: Recipe) -> list[Item]:
        """Each once, though a recipe may read one under two aliases."""
        return [self.items[key] for key in dict.fromkeys(each.item for each in recipe.inputs)]

    def outputs(self, recipe: Recipe) -> list[Item]:
        return [self.items[key] for key in recipe.outputs]

    def around(self, recipe: Recipe) -> list[object]:
        """The project's settings, and the recipe's inputs and outputs."""
        find = self.items.get
        inputs = [find(each.item) for each in recipe.inputs]
        return [self.settings, *inputs, *map(find, recipe.outputs)]

    def checked_by(self, recipe: Recipe) -> list[Item]:
        """The datasets whose data checks its activities run: its sources and its outputs."""
        sources = (each for each in self.inputs(recipe) if each.source)
        return [each for each in (*sources, *self.outputs(recipe)) if each.is_checked]

    def consulted_for(self, item: Item) -> list[str]:
        """The datasets that its data checks read, other than those written along with it."""
        along = self.parents[item.id].outputs if item.id in self.parents else (item.id,)
        return [key for key in dict.fromkeys(looked_up(item.checks)) if key not in along]

    def consulted(self, recipe: Recipe) -> list[str]:
        return [key for item in self.checked_by(recipe) for key in self.consulted_for(item)]

    def awaited(self, recipe: Recipe) -> list[str]:
        """The items that a job builds before it runs the recipe, if it builds them."""
        return [*dict.fromkeys((*(each.item for each in recipe.inputs), *self.consulted(recipe)))]

    def downstream(self, items: Iterable[str]) -> list[Recipe]:
        """The recipes that depend on any of these items, in `order`."""
        reached, found = set(items), []
        for recipe in self.order:
            if any(each.item in reached for each in recipe.inputs):
                found.append(recipe)
                reached.update(recipe.outputs)
        return found

    def upstream(self, item: str) -> list[Recipe]:
        """The recipes that an item depends on, its own too, in `order`."""
        reached, found = {item}, []
        for recipe in reversed(self.order):
            if not reached.isdisjoint(recipe.outputs):
                found.append(recipe)
                reached.update(each.item for each in recipe.inputs)
        return found[::-1]

    def find(self, reference: str) -> Item | Recipe:
        """An item or recipe by its id or its name."""
        node = self.items.get(reference) or self.recipes.get(reference)
        if node := node or self._by_name.get(reference.casefold()):
            return node
        names = (each.name for each in self._by_name.values())
        raise NotFound(f'The Flow has nothing named "{reference}".{suggestion(reference, names)}')

    def find_item(self, reference: str) -> Item:
        node = self.find(reference)
        if isinstance(node, Recipe):
            outputs = ", ".join(item.name for item in self.outputs(node))
            raise NotFound(f"{node.name} is a recipe. Its data is in {outputs}.")
        return node

    def find_dataset(self, reference: str) -> Item:
        item = self.find_item(reference)
        if item.kind != "dataset":
            raise NotFound(f"{item.name} is a {item.kind}, not a dataset.")
        return item

    def find_folder(self, reference: str) -> Item:
        """Or a model, which is stored like one."""
        item = self.find_item(reference)
        if item.kind == "dataset":
            raise NotFound(f"{item.name} is a dataset, not a folder.")
        return item

    def find_zone(self, reference: str) -> Zone:
        for zone in self.zones.values():
            if reference == zone.id or reference.casefold() == zone.name.casefold():
                return zone
        names = (zone.name for zone in self.zones.values())
        raise NotFound(f'The Flow has no zone "{reference}".{suggestion(reference, names)}')

    def find_scenario(self, reference: str) -> Scenario:
        for each in self.scenarios.values():
            if reference == each.id or reference.casefold() == each.name.casefold():
                return each
        names = (each.name for each in self.scenarios.values())
        raise NotFound(f'The Flow has no scenario "{reference}".{suggestion(reference, names)}')

    def with_nodes(self, nodes: Iterable[Node]) -> "Flow":
        return Flow(self.settings, {**self.nodes, **{node.id: node for node in nodes}})
