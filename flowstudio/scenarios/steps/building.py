from collections.abc import Iterator, Sequence

from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.scenarios.steps import BuildStep
from flowstudio.jobs.models import Activity, Job, JobState, State
from flowstudio.jobs.starting import start_job
from flowstudio.scenarios import progress
from flowstudio.scenarios.progress import Ending
from flowstudio.scenarios.steps.attempt import Attempt
from flowstudio.scenarios.steps.wording import counted


def start(attempt: Attempt, step: BuildStep) -> None:
    """A later try is a retry of the last job, if any try came as far as having one."""
    run = attempt.run

    def along(job: Job) -> None:
        progress.wait(run, attempt.position, {"jobs": (job.pk,)}, job=job)

    start_job(
        run.project,
        run.author,
        BuildRequest(**step.model_dump(include={*BuildRequest.model_fields})),
        retry_of=Job.objects.filter(pk__in=_jobs_of(attempt)).order_by("id").last(),
        along=along,
        as_of=run.scheduled_at,
        scenario_run=attempt.starter,
    )


def settle(attempt: Attempt, job: Job) -> Ending:
    warnings = [*warnings_of(_jobs_of(attempt))]
    if job.state == JobState.ABORTED:
        return Ending(True, f"Job {job.pk}: {job.message}.", warnings, final=True)
    if job.state == JobState.FAILED:
        return Ending(True, job.message, warnings)
    ran = job.activities.filter(state=State.DONE).count()
    message = f"Ran {counted(ran, 'activity', 'activities')}." if ran else "Nothing to build."
    return Ending(False, message, warnings)


def warnings_of(jobs: Sequence[int]) -> Iterator[str]:
    for planned in (
        Job.objects.filter(pk__in=jobs).order_by("id").values_list("warnings", flat=True)
    ):
        yield from planned
    activities = Activity.objects.filter(job__in=jobs).order_by("job", "position")
    for log in activities.values_list("log", flat=True):
        yield from (line["text"] for line in log if line["level"] == "warning")


def _jobs_of(attempt: Attempt) -> list[int]:
    return [number for each in attempt.tries for number in each.jobs]
