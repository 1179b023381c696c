"""A propagation as the API and `propagate --json` tell it."""

from datetime import datetime
from typing import Literal

from flowstudio.core.propagation.choices import PropagationOptions
from flowstudio.core.propagation.effects import recipe_effects, source_effect
from flowstudio.core.propagation.offers import offers_of, unpaired_in
from flowstudio.core.propagation.outlook import RecipeEffect, RenameOffer, SourceEffect, Unpaired
from flowstudio.core.values import Value
from flowstudio.jobs.models import Propagation
from flowstudio.jobs.propagating.state import Run, done_by, is_undone, walk_of
from flowstudio.projects.flows import load

_MOST_EDITS = 20


class OtherEdit(Value):
    summary: str
    author: str | None
    """Null for the command line, and for a scenario that nobody started by hand."""
    scenario: str | None
    """The name that the scenario had, if a run of one made the change."""
    at: datetime


class PropagationSummary(Value):
    id: int | None
    """Null in a dry run."""
    node: str
    """The id of the dataset or recipe that it starts from."""
    state: Literal["open", "running", "closed"]
    """An open one waits for you, or has nothing left to do."""


class PropagationReport(PropagationSummary):
    options: PropagationOptions
    build: bool
    """Whether it was last asked to build all final items downstream."""
    message: str
    """Why it stopped, if no recipe tells: a refused or failed build, an abort or an undo."""
    source: SourceEffect | None
    """If it starts from one."""
    recipes: list[RecipeEffect]
    """In dependency order."""
    renames: list[RenameOffer]
    unpaired: list[Unpaired]
    """Where a rename that is not offered could be confirmed."""
    jobs: list[int]
    """Those that it has started. While it runs, it waits for the last."""
    built: bool
    """Whether the last of them built the final items, and succeeded."""
    edits: list[OtherEdit]
    """The latest other changes to the Flow since it began. The effects allow for them."""
    can_undo: bool
    effect: str
    """Stands for the updates that are shown. Send it back to accept just these."""


def summarize(row: Propagation) -> PropagationSummary:
    return PropagationSummary.model_validate({"id": row.pk, "node": row.node, "state": row.state})


def report(row: Propagation) -> PropagationReport:
    """In a dry run, `row` is not saved."""
    done, run, walk = done_by(row), Run(**row.run), walk_of(row, load(row.project).flow)
    return PropagationReport(
        **dict(summarize(row)),
        options=walk.choices.options,
        build=run.build,
        message=row.message,
        source=source_effect(walk, done),
        recipes=recipe_effects(walk, done),
        renames=offers_of(walk),
        unpaired=unpaired_in(walk),
        jobs=[*row.jobs.order_by("id").values_list("id", flat=True)] if row.pk else [],
        built=run.built and not walk.updates() and not is_undone(row, run),
        edits=_other_edits(row),
        can_undo=bool(done.revisions),
        effect=walk.effect(),
    )


def _other_edits(row: Propagation) -> list[OtherEdit]:
    """Moving a node is none."""
    others = row.project.changes.filter(revision__gt=row.since).exclude(group=row.pk or 0)
    fields = ("summary", "author__username", "scenario", "created_at", "operations")
    latest = others.order_by("-revision").values_list(*fields)[:_MOST_EDITS]
    return [
        OtherEdit(summary=summary, author=author, scenario=scenario or None, at=at)
        for summary, author, scenario, at, operations in latest
        if any(each.get("fields", {}).keys() != {"position"} for each in operations)
    ]
