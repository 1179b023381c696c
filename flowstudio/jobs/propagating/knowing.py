"""What a propagation needs to know, from the database, the files and DuckDB."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from flowstudio.core.errors import Broken, DataError, Refused, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Recipe
from flowstudio.core.planning.planner import make_plan
from flowstudio.core.propagation.builds import request_for
from flowstudio.core.propagation.renaming import before_losses
from flowstudio.core.propagation.rewrites import Rewrite
from flowstudio.core.schema import Column, Renames, Schema
from flowstudio.engines.renaming import rewritten
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.models import Project
from flowstudio.projects.origins import origin_of
from flowstudio.recipes import settings_of
from flowstudio.recipes.sql_renaming import renamed_in_formula

_CHANGES_REMEMBERED = 50


class StoredKnowledge:
    def __init__(
        self, project: Project, flow: Flow, partitions: str | None, as_of: datetime | None
    ) -> None:
        self._as_of = as_of
        self._project, self._flow, self._partitions = project, flow, partitions
        self._schemas_only = StoredFacts(project, {})
        self._earlier: dict[str, Schema] = {}

    @cached_property
    def _facts(self) -> StoredFacts:
        return StoredFacts(self._project, now=self._as_of)

    def detected(self, item: Item) -> Schema | DataError:
        try:
            return origin_of(self._project, item, self._flow.settings).redetected()
        except DataError as error:
            return error

    def inferred(self, flow: Flow, recipe: Recipe) -> tuple[Schema, ...] | Broken | None:
        return self._schemas_only.inferred(flow, recipe)

    def is_current(self, recipe: Recipe) -> bool:
        try:
            request = request_for(self._flow, self._facts, [recipe.id], self._partitions)
            plan = make_plan(self._flow, self._facts, request)
        except Refused:
            return False
        return not plan.steps and not plan.problems

    def keeps_values(self, recipe: Recipe) -> bool:
        return settings_of(recipe).keeps_values()

    def is_opaque(self, recipe: Recipe) -> bool:
        return recipe.type == "python"

    def own_renames(self, recipe: Recipe) -> Renames:
        return settings_of(recipe).own_renames()

    def rewritten(
        self, flow: Flow, recipe: Recipe, renames: Mapping[str, Renames]
    ) -> Rewrite | Broken:
        return rewritten(self._project.sandbox, flow, recipe, renames)

    def renamed_formula(self, formula: str, columns: Schema, renames: Renames) -> str:
        try:
            return renamed_in_formula(formula, [each.name for each in columns], renames)
        except UserError:
            return formula

    def misfit_checks(self, flow: Flow, item: Item) -> Sequence[Broken]:
        return self._schemas_only.misfit_checks(flow, item)

    def earlier(self, item: str) -> Schema:
        if item not in self._earlier:
            declared = self._flow.items[item].columns or ()
            names = {each.name for each in declared}
            losing = (s for s in self._past.get(item, ()) if any(c["name"] not in names for c in s))
            past = (tuple(map(Column.model_validate, each)) for each in losing)
            self._earlier[item] = before_losses(declared, past)
        return self._earlier[item]

    @cached_property
    def _past(self) -> dict[str, list[list[dict[str, Any]]]]:
        """By dataset: the schemas that it has had, newest first."""
        past: dict[str, list[list[dict[str, Any]]]] = {}
        changes = self._project.changes.filter(inverse__icontains='"schema"').order_by("-revision")
        for inverse in changes.values_list("inverse", flat=True)[:_CHANGES_REMEMBERED]:
            for each in inverse:
                if each["op"] == "update" and (schema := each["fields"].get("schema")):
                    past.setdefault(each["id"], []).append(schema)
        return past
