"""Visiting the recipes downstream in dependency order, each on the schemas that it would get."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from flowstudio.core.errors import Broken, DataError, Refused, Unknown
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.planning.awaiting import schema_inputs
from flowstudio.core.propagation.choices import Choices, Mark, stamp_of
from flowstudio.core.propagation.knowledge import Knowledge
from flowstudio.core.propagation.outlook import Decision
from flowstudio.core.propagation.renaming import Renaming, rename_downstream
from flowstudio.core.schema import Schema, difference, updated
from flowstudio.core.values import digest


class Need(NamedTuple):
    """Something that must be built before a recipe's schema is certain."""

    recipe: str
    stamp: str
    targets: tuple[str, ...]
    refresh: bool = False
    """Whether the targets are inputs, from which its values are then read."""


@dataclass
class Visit:
    stamp: str
    halt: Literal["broken", "needs_run", "blocked"] | None = None
    """Why nothing behind it can be told."""
    message: str = ""
    decision: Decision | None = None
    refreshes: bool = False
    error: Broken | None = None
    job: int | None = None


def recipes_from(flow: Flow, start: Item | Recipe) -> list[Recipe]:
    if isinstance(start, Recipe):
        return [start, *flow.downstream(start.outputs)]
    if start.kind != "dataset":
        raise Refused(f"{start.name} is a {start.kind}, which has no schema.", node=start.id)
    return flow.downstream([start.id])


def with_upstream(recipes: list[Recipe], chosen: Collection[str]) -> list[Recipe]:
    """The chosen ones among `recipes`, and those among them that they depend on."""
    needed: set[str] = set()
    found = []
    for recipe in reversed(recipes):
        if recipe.id in chosen or not needed.isdisjoint(recipe.outputs):
            found.append(recipe)
            needed.update(each.item for each in recipe.inputs)
    return found[::-1]


@dataclass
class Walk:
    stored: Flow
    known: Knowledge
    start: Item | Recipe
    choices: Choices
    only: Collection[str] | None = None
    """Recipes to stop after."""
    renaming: Renaming = field(init=False)
    draft: Flow = field(init=False)
    """Its `items` have the schemas that accepting would give them."""
    visits: dict[str, Visit] = field(default_factory=dict)
    needs: list[Need] = field(default_factory=list)
    """Those that wait for no other."""
    unreadable: DataError | None = None
    _halted: dict[str, str] = field(default_factory=dict)
    """By item: what it waits behind."""
    _stale: set[str] = field(default_factory=set)
    """The items on or behind an update that is not stored yet."""
    _provisional: set[str] = field(default_factory=set)
    """The items behind a list of values that is yet to be refreshed."""

    def __post_init__(self) -> None:
        recipes = recipes_from(self.stored, self.start)
        origins: dict[str, dict[str, str]] = {}
        for each in self.choices.answers:
            if each.confirmed and each.revision is None and each.item in self.stored.items:
                origins.setdefault(each.item, {})[each.before] = each.after
        self.renaming = rename_downstream(self.stored, self.known, origins)
        # Filled in place, since a copy of the Flow for each dataset would take quadratic time.
        self.draft = self.renaming.flow.with_nodes([])
        self._stale.update(origins)
        if isinstance(self.start, Item) and self.start.source:
            self._detect(self.draft.items[self.start.id])
        for recipe in recipes if self.only is None else with_upstream(recipes, self.only):
            self._visit(self.draft.recipes[recipe.id])

    def updates(self) -> list[Item | Recipe]:
        """The nodes that accepting would store."""
        nodes: list[Item | Recipe] = [*self.draft.items.values(), *self.draft.recipes.values()]
        return [each for each in nodes if each is not self.stored.nodes[each.id]]

    def effect(self) -> str:
        return digest(
            [
                [each.id, each.settings]
                if isinstance(each, Recipe)
                else [each.id, [(c.name, c.type, c.optional) for c in each.columns or ()]]
                for each in self.updates()
            ]
        )

    @cached_property
    def checked(self) -> list[str]:
        """The datasets that have data checks."""
        return [key for key, item in self.stored.items.items() if item.is_checked]

    def reaches(self, item: str) -> bool:
        parent = self.stored.parents.get(item)
        return parent.id in self.visits if parent else item == self.start.id

    def is_broken(self) -> bool:
        return bool(self.unreadable) or any(v.halt == "broken" for v in self.visits.values())

    def _detect(self, source: Item) -> None:
        if isinstance(found := self.known.detected(source), DataError):
            self.unreadable = found
            self._halted[source.id] = f"{source.name}, which cannot be read"
        else:
            self._declare(source, found)

    def _declare(self, item: Item, schema: Schema) -> None:
        if difference(item.columns or (), schema):
            self.draft.items[item.id] = item.but(columns=updated(item.columns, schema))
            self._stale.add(item.id)

    def _visit(self, recipe: Recipe) -> None:
        inputs = [each.item for each in recipe.inputs]
        self.visits[recipe.id] = visit = Visit(stamp_of(self.draft, recipe))
        decided, outcome = (
            mark if (mark := marks.get(recipe.id)) and mark.stamp == visit.stamp else None
            for marks in (self.choices.decisions, self.choices.outcomes)
        )
        if decided:
            visit.decision = "fine" if decided.what == "fine" else "skip"
        if visit.decision == "fine":
            return
        for behind in (self._stale, self._provisional):
            if not behind.isdisjoint(inputs):
                behind.update(recipe.outputs)
        if cause := next((self._halted[key] for key in inputs if key in self._halted), None):
            visit.halt, visit.message = "blocked", f"Waits for {cause}."
        else:
            self._examine(recipe, visit, outcome)
            verdicts = {"broken": "is broken", "needs_run": "must run first"}
            cause = visit.halt and f"{recipe.name}, which {verdicts[visit.halt]}"
        if cause:
            self._halted |= dict.fromkeys(recipe.outputs, cause)

    def _examine(self, recipe: Recipe, visit: Visit, outcome: Mark | None) -> None:
        inferred = self.known.inferred(self.draft, recipe)
        refreshable = self.choices.options.rebuild_inputs and self.known.keeps_values(recipe)
        visit.refreshes = refreshable and (outcome is None or outcome.what == "built")
        if outcome and outcome.what == "failed":
            visit.halt, visit.message, visit.job = "broken", outcome.message, outcome.job
        elif isinstance(inferred, Unknown) and (bare := self._bare_inputs(recipe)):
            visit.refreshes = False
            self._await_run(recipe, visit, outcome, bare, inferred.message)
        elif isinstance(inferred, Broken):
            if visit.refreshes and (inferred.field or "").endswith(".values"):
                visit.halt, visit.message = "needs_run", "Its values are yet to be found."
            else:
                visit.halt, visit.message, visit.error = "broken", inferred.message, inferred
                visit.refreshes = False
        elif inferred is None:
            ran = outcome is not None and outcome.what == "built"
            if not ran and (recipe.outputs[0] in self._stale or not self.known.is_current(recipe)):
                reason = "Only running it tells its schema."
                self._await_run(recipe, visit, outcome, self.draft.outputs(recipe), reason)
        elif visit.decision != "skip":
            for item, schema in zip(self.draft.outputs(recipe), inferred, strict=True):
                if item.kind == "dataset":
                    self._declare(item, schema)
        if visit.refreshes and not visit.decision:
            targets = () if outcome else tuple(each.item for each in recipe.inputs)
            self._need(recipe, Need(recipe.id, visit.stamp, targets, refresh=True))
            self._provisional.update(recipe.outputs)

    def _bare_inputs(self, recipe: Recipe) -> list[Item]:
        built = (
            each for each in schema_inputs(self.draft, recipe) if each.id in self.draft.parents
        )
        return [each for each in built if each.columns is None]

    def _await_run(
        self, recipe: Recipe, visit: Visit, outcome: Mark | None, items: list[Item], reason: str
    ) -> None:
        visit.halt, visit.message = "needs_run", reason
        if not (targets := tuple(each.id for each in items if each.rebuild == "normal")):
            visit.message += f" {held_back(items[0])}."
        elif outcome:
            visit.message = f"{reason} {outcome.message}".strip()
        elif self.choices.options.rebuild_runtime and not visit.decision:
            self._need(recipe, Need(recipe.id, visit.stamp, targets))

    def _need(self, recipe: Recipe, need: Need) -> None:
        if self._provisional.isdisjoint(each.item for each in recipe.inputs):
            self.needs.append(need)


def held_back(item: Item) -> str:
    if item.rebuild == "protected":
        return f"{item.name} is write-protected, so it is not built"
    return f"{item.name} is built only on explicit request: build it first"
