"""Running the checks that a request asks for, on the nodes that it names."""

from collections import defaultdict

from django.utils import timezone

from flowstudio.core.flow import Flow
from flowstudio.core.partitions.periods import Clock
from flowstudio.core.planning.reach import Reach
from flowstudio.core.sources import SqlSource
from flowstudio.engines.control import Control
from flowstudio.engines.data_checks import misfits
from flowstudio.projects.consistency.databases import check_database
from flowstudio.projects.consistency.files import check_source
from flowstudio.projects.consistency.keeping import Kept
from flowstudio.projects.consistency.pivots import check_values, value_lists
from flowstudio.projects.consistency.recipes import awaits, check_recipe, check_waiting
from flowstudio.projects.consistency.reports import CheckFinding, CheckReport, CheckRequest, fault
from flowstudio.projects.consistency.stored import check_stored, stored_schemas
from flowstudio.projects.copies import Copier
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import load
from flowstudio.projects.models import Project
from flowstudio.projects.origins import Occasion
from flowstudio.projects.origins.database import DatabaseOrigin
from flowstudio.projects.schemas import with_first_schemas


def check_flow(
    project: Project, request: CheckRequest, control: Control | None = None
) -> CheckReport:
    """Raises `NotFound` for an unknown node or zone. `control` can stop it."""
    flow, revision = load(project)
    scope = _scope(flow, request)
    flow, control = with_first_schemas(project, flow), control or Control()
    kept, stored = Kept(project, request.recheck), stored_schemas(project, flow)
    found: dict[str, list[CheckFinding]] = defaultdict(list)

    items = [item for item in flow.items.values() if item.id in scope and request.data]
    datasets = [item for item in items if item.source or item.id in stored]
    sampled, occasion = 0, Occasion(control=control)
    for item in datasets:
        if item.source:
            if isinstance(item.source, SqlSource):
                origin = DatabaseOrigin(project, item, flow.settings, occasion)
                verdict = check_database(origin, request.slow)
            else:
                copier = Copier(project, item, flow.settings.timezone, control)
                verdict = check_source(copier, occasion.confinement(project), request.slow, kept)
            found[item.id] += verdict.findings
            sampled += verdict.sampled
        elif behind := check_stored(flow, item, stored[item.id]):
            found[item.id].append(behind)

    recipes = [recipe for recipe in flow.order if recipe.id in scope and request.recipes]
    sandbox, clock = project.sandbox, Clock(flow.settings.timezone, timezone.now())
    for recipe in recipes:
        control.check()
        own = check_recipe(sandbox, flow, recipe, clock, kept)
        found[recipe.id] += own or check_waiting(flow, recipe, scope)

    fitting = [each for each in recipes if not found[each.id] and not awaits(flow, each)]
    if request.slow and (pivots := [*filter(value_lists, fitting)]):
        facts = StoredFacts(project, occasion=occasion)
        reach = Reach(flow, facts, lambda item: False)
        for recipe in pivots:
            found[recipe.id] += check_values(facts, reach, recipe, kept)

    for item in (item for item in flow.items.values() if item.id in scope):
        found[item.id] += (fault(item, each) for each in misfits(sandbox, flow, item))

    kept.save(flow)
    findings = tuple(each for node in _in_order(flow) for each in found.get(node, ()))
    return CheckReport(
        findings=findings,
        errors=sum(each.kind != "unchecked" for each in findings),
        datasets=len(datasets),
        recipes=sum(not awaits(flow, each) for each in recipes),
        sampled=sampled,
        kept=kept.count,
        revision=revision,
    )


def _scope(flow: Flow, request: CheckRequest) -> set[str]:
    if not request.nodes and request.zone is None:
        return set(flow.nodes)
    named = {each if each in flow.zones else flow.find(each).id for each in request.nodes}
    if request.zone is not None:
        named.add(flow.find_zone(request.zone).id)
    items = {item.id for item in flow.items.values() if item.id in named or item.zone in named}
    return named | items | {flow.parents[key].id for key in items if key in flow.parents}


def _in_order(flow: Flow) -> list[str]:
    first = (item for item in flow.items.values() if item.id not in flow.parents)
    return [
        *(item.id for item in sorted(first, key=lambda item: item.name)),
        *(key for recipe in flow.order for key in (recipe.id, *recipe.outputs)),
    ]
