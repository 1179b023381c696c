from django.db import transaction

from flowstudio.core.propagation.choices import PropagationOptions
from flowstudio.core.scenarios.steps import PropagateStep
from flowstudio.jobs.models import JobState, Propagation
from flowstudio.jobs.propagating import actions
from flowstudio.jobs.propagating.reports import report
from flowstudio.scenarios import progress
from flowstudio.scenarios.progress import Ending
from flowstudio.scenarios.state import save
from flowstudio.scenarios.steps.attempt import Attempt
from flowstudio.scenarios.steps.building import warnings_of
from flowstudio.scenarios.steps.wording import counted, first_of


def start(attempt: Attempt, step: PropagateStep) -> None:
    """It has no author, so that it does not close the one that the run's author has open."""
    run = attempt.run
    options = PropagationOptions(**step.model_dump(include={*PropagationOptions.model_fields}))
    row = actions.draft(run.project, None, step.node, options)
    row.as_of, row.scenario_run = run.scheduled_at, attempt.starter
    with transaction.atomic():
        progress.wait(run, attempt.position, {}, propagation=actions.begin(row))


def go_on(attempt: Attempt, row: Propagation) -> Ending | None:
    if row.run:
        return _ending(row)
    step = progress.step_at(attempt.run, attempt.position)
    assert isinstance(step, PropagateStep)
    actions.accept(row, build=step.build)
    save(attempt.run, lease_until=None)
    return None


def _ending(row: Propagation) -> Ending:
    result = report(row)
    causes = [
        f"Recipe {each.recipe} is broken. {each.message}"
        for each in result.recipes
        if each.status == "broken"
    ]
    if result.source and result.source.status == "broken":
        causes.append(f"{result.source.item} cannot be read. {result.source.message}")
    causes += filter(None, [result.message])
    warnings = [
        *(f"{each.recipe}: {each.remark}" for each in result.recipes if each.remark),
        *(
            f"{each.recipe}: {each.message}"
            for each in result.recipes
            if each.status == "needs_run"
        ),
        *(
            f"{each.item}: if {each.before} was renamed to {each.after}, propagate by hand to "
            "confirm it."
            for each in result.renames
            if each.answer is None
        ),
        *warnings_of(result.jobs),
    ]
    if causes:
        stopped = row.jobs.filter(state=JobState.ABORTED).exists()
        return Ending(True, first_of(causes), warnings, result.jobs, final=stopped)
    updated = sum(each.status == "updated" for each in result.recipes)
    source = result.source
    said = (
        [f"Updated the schema of {source.item}."] if source and source.status == "updated" else []
    )
    said += [f"Updated {counted(updated, 'recipe')}."] * bool(updated)
    said += ["Built all final items downstream."] * result.built
    return Ending(False, " ".join(said) or "Nothing to update.", warnings, result.jobs)
