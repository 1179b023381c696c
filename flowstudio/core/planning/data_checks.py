"""What data checks mean for a plan and for a failure. They never make anything outdated."""

from collections.abc import Container, Iterator

from flowstudio.core.data_checks import demands
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.planning.columns import settings_digest
from flowstudio.core.planning.facts import Facts
from flowstudio.core.planning.folding import behind, consulted_through, definition_of
from flowstudio.core.planning.plan import Problem
from flowstudio.core.values import digest


def misfits(flow: Flow, facts: Facts, recipe: Recipe, outputs: Container[str]) -> Iterator[Problem]:
    """A schema that only a run tells is compared with its checks by that run."""
    for item in flow.checked_by(recipe):
        known = item.source or (item.id in outputs and not facts.logic(flow, recipe).runtime_schema)
        if known and (found := facts.misfit_checks(flow, item)):
            yield Problem(kind="data_check", node=item.id, message=found[0].message)


def grounds(flow: Flow, facts: Facts, recipe: Recipe) -> str:
    """All that a recipe's data checks depend on, beyond what its build record has."""
    consulted = consulted_through(flow, recipe)
    others = behind(flow, consulted)
    sources = (each for each in behind(flow, flow.inputs(recipe)) if each.source)
    checked = (*flow.checked_by(recipe), *(each for each in sources if each.is_checked))
    folds = [definition_of(flow, facts, consulted)] if others != consulted else []
    return digest(
        [
            {each.id: demands(each.checks, flow.settings.variables) for each in checked},
            {each.id: settings_digest(each) for each in others},
            {each.id: dict(facts.listing(flow, each).stamps) for each in others if each.source},
            {
                each.id: {key: stored.content for key, stored in facts.stored(each).items()}
                for each in others
                if not each.source
            },
            *folds,
        ]
    )
