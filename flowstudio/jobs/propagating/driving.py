"""Taking an accepted propagation forward: store updates, run a job, and go round again."""

import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.db import DatabaseError
from django.db.models import Q, QuerySet
from django.utils import timezone

from flowstudio.core.errors import NotFound, Refused, UserError
from flowstudio.core.flow import Flow
from flowstudio.core.nodes import Recipe
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.propagation.builds import merged, request_for
from flowstudio.core.propagation.choices import Choices, KeptRemark, Mark
from flowstudio.core.propagation.walk import Need, Walk
from flowstudio.core.storable import legible
from flowstudio.core.values import digest
from flowstudio.jobs.models import ACTIVE, Job, JobState, Propagation
from flowstudio.jobs.propagating import needs
from flowstudio.jobs.propagating.state import (
    Overtaken,
    Run,
    choices_of,
    is_undone,
    save,
    store,
    walk_of,
)
from flowstudio.jobs.starting import start_job
from flowstudio.projects.facts import StoredFacts
from flowstudio.projects.flows import Loaded, load
from flowstudio.projects.models import Change

logger = logging.getLogger(__name__)


def due() -> QuerySet[Propagation]:
    """Those whose job has ended, or whose step was cut short, and that nobody has taken on."""
    long_ago = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    running = Propagation.objects.filter(state=Propagation.State.RUNNING)
    unattended = running.filter(Q(sent_at=None) | Q(sent_at__lt=long_ago))
    return unattended.exclude(awaited__state__in=ACTIVE)


def advance(row: Propagation) -> None:
    """Until it waits for a job, or has ended. Of two callers at once, one gives way."""
    with suppress(Overtaken):
        try:
            while row.state == Propagation.State.RUNNING and not _waits(row):
                _step(row)
        except (Overtaken, DatabaseError):
            raise
        except UserError as error:
            with suppress(NotFound):  # Its project was deleted meanwhile.
                _end(row, error.message)
        except Exception as error:
            logger.exception("%s crashed", row)
            _end(row, f"Flow Studio has a bug here: {legible(repr(error))}")


def _waits(row: Propagation) -> bool:
    return Job.objects.filter(pk=row.awaited_id or 0, state__in=ACTIVE).exists()


def _end(row: Propagation, message: str, **fields: object) -> None:
    save(row, state=Propagation.State.OPEN, awaited=None, message=message, **fields)


def _step(row: Propagation) -> None:
    run = Run(**row.run)
    if is_undone(row, run):
        _end(row, "It was undone while it ran.")
    elif row.awaited_id:
        _settle(row, run, Job.objects.get(pk=row.awaited_id))
    else:
        _go_on(row, run)


def _go_on(row: Propagation, run: Run) -> None:
    walk = walk_of(row, load(row.project).flow, run.only)
    if walk.updates() and store_updates(row, run.only):
        return
    if walk.needs:
        _meet(row, run, walk)
    elif run.build and not walk.is_broken():
        flow, spec = walk.stored, walk.choices.options.partitions
        request = request_for(
            flow,
            StoredFacts(row.project, now=row.as_of),
            [row.node],
            spec,
            "outputs",
        )
        _start(row, request, run=run.but(needs=()))
    else:
        _end(row, row.message)


def store_updates(
    row: Propagation,
    only: Collection[str] | None,
    more: Callable[[Walk], Sequence[Recipe]] = lambda walk: (),
    **fields: object,
) -> Change | None:
    """The confirmed renames in full, and the schemas down to `only`. `fields` are the row's."""
    walks: list[Walk] = []

    def edit(current: Loaded) -> Flow:
        walks.append(walk := walk_of(row, current.flow, only))
        return current.flow.with_nodes([*walk.updates(), *more(walk)])

    def along(change: Change | None) -> None:
        save(row, choices=_applied(walks[-1], change.revision if change else 0), **fields)

    return store(row, edit, along)


def _applied(walk: Walk, revision: int) -> Choices:
    answers = tuple(
        each.but(revision=revision) if each.confirmed and each.revision is None else each
        for each in walk.choices.answers
    )
    remarks = {
        key: KeptRemark(settings=digest(walk.draft.recipes[key].settings), text=text, line=line)
        for key, (text, line) in walk.renaming.remarks.items()
    }
    return walk.choices.but(answers=answers, remarks=walk.choices.remarks | remarks)


def _meet(row: Propagation, run: Run, walk: Walk) -> None:
    """One job serves all that can be built, so a refusal for one branch stops no other."""
    if ready := next((each for each in walk.needs if not each.targets), None):
        return needs.refresh_values(row, walk, ready)
    requests: dict[Need, BuildRequest] = {}
    marks, message = {}, row.message
    for need in walk.needs:
        try:
            found = needs.request_of(row, walk, need)
        except Refused as error:
            found = Mark(stamp=need.stamp, what="refused", message=error.message)
            message = message or f"{walk.stored.recipes[need.recipe].name}: {error.message}"
        if isinstance(found, Mark):
            marks[need.recipe] = found
        else:
            requests[need] = found
    choices = walk.choices.but(outcomes=walk.choices.outcomes | marks)
    if requests:
        fields = {"run": run.but(needs=tuple(requests)), "choices": choices, "message": message}
        return _start(row, merged(requests.values()), **fields)
    return save(row, choices=choices, message=message)


def _start(row: Propagation, request: BuildRequest, **fields: object) -> None:
    def along(job: Job) -> None:
        job.propagation = row
        job.save(update_fields=["propagation"])
        save(row, awaited=job, **fields)

    start_job(
        row.project,
        row.author,
        request,
        along=along,
        as_of=row.as_of,
        scenario_run=row.scenario_run,
    )


def _settle(row: Propagation, run: Run, job: Job) -> None:
    if job.state == JobState.ABORTED:
        _end(row, f"Job {job.pk} was aborted.")
    elif run.needs:
        choices = choices_of(row)
        marks = needs.outcomes_of(job, run.needs)
        save(row, awaited=None, choices=choices.but(outcomes=choices.outcomes | marks))
    elif job.state == JobState.FAILED:
        _end(row, f"Job {job.pk} failed. {job.message}")
    else:
        _end(row, row.message, run=run.but(built=True))
