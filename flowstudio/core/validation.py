"""What must hold of every stored Flow, whatever its recipes' types."""

from collections.abc import Sequence

from flowstudio.core.data_checks import looked_up
from flowstudio.core.errors import Refused, suggestion
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Item, Node, ProjectSettings, Recipe
from flowstudio.core.references import pointers
from flowstudio.core.scenarios.validation import check_scenarios
from flowstudio.core.schema import repeated
from flowstudio.core.sources import SqlSource
from flowstudio.core.statements import variables_in
from flowstudio.core.values import Value
from flowstudio.core.variables import PARTITION


def check_structure(flow: Flow) -> None:
    _check_names([*flow.items.values(), *flow.recipes.values()])
    _check_names([*flow.zones.values()])
    for item in flow.items.values():
        if item.zone is not None and item.zone not in flow.zones:
            raise Refused(
                f"{item.name} would lie in a zone that does not exist. Move it out first.",
                node=item.id,
                field="zone",
            )
        check_source_variables(item, flow.settings)
        for position, check in enumerate(item.checks):
            check_pointers(flow, item, check, f"checks.{position}")
    for recipe in flow.recipes.values():
        _check_links(flow, recipe)
    _check_acyclic(flow)
    _check_names([*flow.scenarios.values()])
    for scenario in flow.scenarios.values():
        check_pointers(flow, scenario, scenario)
    check_scenarios(flow)


def check_pointers(flow: Flow, owner: Node, settings: Value, at: str = "") -> None:
    for each in pointers(settings, at):
        node = flow.nodes.get(each.node)
        if node is None or node.kind not in each.to.kinds:
            problem = f"{node.name}, a {node.kind}" if node else "something that would not exist"
            raise Refused(
                f"The {owner.kind} {owner.name} needs a {each.to.what} at {each.field}, "
                f"and has {problem}. Change {owner.name} first.",
                node=owner.id,
                field=each.field,
            )


def check_source_variables(item: Item, settings: ProjectSettings) -> None:
    if not isinstance(item.source, SqlSource):
        return
    own = {PARTITION + each.name for each in item.dimensions}
    for field, query, more in (("query", item.source.query, ()), ("probe", item.source.probe, own)):
        for name in sorted(variables_in(query or "") - {*settings.variables, *more}):
            if not name.startswith(PARTITION):
                hint = suggestion(name, settings.variables) or " Add it to the variables first."
                problem = f"the variable {name}, which the project does not define.{hint}"
            elif field == "query":
                problem = f"${{{name}}}. Leave that out: partitions are picked by their columns."
            else:
                problem = f"${{{name}}}, but has no such dimension.{suggestion(name, own)}"
            raise Refused(
                f"The {field} of {item.name} uses {problem}", node=item.id, field=f"source.{field}"
            )


def _check_names(nodes: Sequence[Node]) -> None:
    # Commands and URLs take an id or a name, so a name may not be another node's id either.
    taken = {node.id: node for node in nodes}
    for node in nodes:
        other = taken.setdefault(node.name.casefold(), node)
        if other is not node:
            raise Refused(
                f'The name "{node.name}" is taken by the {other.kind} {other.name}. '
                "Names are unique, letter case aside.",
                node=node.id,
                field="name",
            )


def _check_links(flow: Flow, recipe: Recipe) -> None:
    def refuse(field: str, problem: str) -> Refused:
        return Refused(f"Recipe {recipe.name} {problem}", node=recipe.id, field=field)

    for each in recipe.inputs:
        if each.item not in flow.items:
            raise refuse("inputs", f"reads {each.alias}, which would not exist.")
    if alias := repeated(each.alias for each in recipe.inputs):
        raise refuse("inputs", f'has two inputs called "{alias}". Give one another name.')
    if recipe.dependencies.keys() - {each.item for each in recipe.inputs}:
        raise refuse("dependencies", "has a dependency for an item that is not among its inputs.")
    if not recipe.outputs or any(output not in flow.items for output in recipe.outputs):
        raise refuse("outputs", "would lack its output.")
    outputs = flow.outputs(recipe)
    if name := repeated(item.name for item in outputs):
        raise refuse("outputs", f"lists the output {name} twice.")
    for item in outputs:
        if item.source:
            raise refuse("outputs", f"cannot build {item.name}, which is a source.")
        if (other := flow.parents[item.id]) is not recipe:
            raise refuse(
                "outputs",
                f"builds {item.name}, and so does {other.name}. An item has one parent recipe.",
            )
    if len({item.zone for item in outputs}) > 1:
        names = ", ".join(item.name for item in outputs)
        raise refuse("outputs", f"has outputs in different zones: {names}. Put them in one.")


def _check_acyclic(flow: Flow) -> None:
    stuck = flow.recipes.keys() - {recipe.id for recipe in flow.order}
    if not stuck:
        return
    # Every stuck recipe has a stuck parent, so walking upstream must come back on itself.
    recipe = min((flow.recipes[key] for key in stuck), key=lambda each: each.name)
    trail: dict[str, int] = {}
    waiters = []
    while True:
        waiters.append(recipe)
        built = (flow.items[key] for key in flow.awaited(recipe) if key in flow.parents)
        item = next(each for each in built if flow.parents[each.id].id in stuck)
        if item.name in trail:
            break
        trail[item.name] = len(trail)
        recipe = flow.parents[item.id]
    steps = [*trail, item.name]
    for waiter, name in [*zip(waiters, steps, strict=True)][trail[item.name] + 1 :]:
        _refuse_waiting_check(flow, waiter, flow.find_item(name))
    cycle = [item.name, *reversed(list(trail)[trail[item.name] :])]
    raise Refused(
        f"This would make a cycle: {' → '.join(cycle)}. An item cannot depend on itself.",
        node=recipe.id,
        field="inputs",
    )


def _refuse_waiting_check(flow: Flow, recipe: Recipe, other: Item) -> None:
    """For one link of a cycle, if it is a data check's and not an input's."""
    if other in flow.inputs(recipe):
        return
    item = next(each for each in flow.checked_by(recipe) if other.id in flow.consulted_for(each))
    position = next(n for n, each in enumerate(item.checks) if other.id in looked_up([each]))
    raise Refused(
        f"A data check of {item.name} cannot look values up in {other.name}, since "
        f"{other.name} could only be built after that check. Put the check on a later dataset.",
        node=item.id,
        field=f"checks.{position}.dataset",
    )
