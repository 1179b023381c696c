from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.core.errors import NotFound
from flowstudio.core.planning.plan import BuildRequest
from flowstudio.core.values import Value
from flowstudio.framework.api import Paging, answer, body, parameters, route
from flowstudio.jobs import transitions
from flowstudio.jobs.models import Job, find_job
from flowstudio.jobs.plan_reports import PlanQuery, PlanReport, report_plan
from flowstudio.jobs.reports import (
    JobReport,
    JobSummary,
    LogLine,
    report_job,
    summarize,
)
from flowstudio.jobs.starting import plan_build, retry_job, start_job
from flowstudio.jobs.tasks import dispatch
from flowstudio.projects.models import find_project


class Jobs(Value):
    jobs: list[JobSummary]
    total: int


class Log(Value):
    lines: list[LogLine]


def _started(job: Job) -> Response:
    dispatch(job.project_id)
    return answer(report_job(find_job(job.project, job.pk)), 201)


class PlanView(APIView):
    @route("plan_build", needs="viewer", takes=BuildRequest, query=PlanQuery, gives=PlanReport)
    def post(self, request: Request, key: str) -> Response:
        """What a build would run, and why. Nothing runs or changes."""
        project, wanted = find_project(key), parameters(request, PlanQuery)
        return answer(
            report_plan(project, plan_build(project, body(request, BuildRequest)), wanted)
        )


class JobsView(APIView):
    @route("list_jobs", needs="viewer", query=Paging, gives=Jobs)
    def get(self, request: Request, key: str) -> Response:
        """The project's jobs, newest first."""
        jobs = find_project(key).jobs.select_related("author").order_by("-id")
        page = jobs[parameters(request, Paging).span]
        return answer(Jobs(jobs=[*map(summarize, page)], total=jobs.count()))

    @route("start_job", needs="editor", takes=BuildRequest, gives=JobReport, status=201)
    def post(self, request: Request, key: str) -> Response:
        """Start a build, without waiting for it."""
        job, _ = start_job(find_project(key), user_of(request), body(request, BuildRequest))
        return _started(job)


class JobView(APIView):
    @route("get_job", needs="viewer", gives=JobReport)
    def get(self, request: Request, key: str, job: int) -> Response:
        """A job with its activities."""
        return answer(report_job(find_job(find_project(key), job)))


class AbortView(APIView):
    @route("abort_job", needs="editor", gives=JobReport)
    def post(self, request: Request, key: str, job: int) -> Response:
        """Stop a job. What it has published stays. A job that has ended is left as it is."""
        project = find_project(key)
        transitions.abort(find_job(project, job), user_of(request).username)
        return answer(report_job(find_job(project, job)))


class RetryView(APIView):
    @route("retry_job", needs="editor", gives=JobReport, status=201)
    def post(self, request: Request, key: str, job: int) -> Response:
        """Plan a failed or aborted job again, as a new job without what succeeded."""
        return _started(retry_job(find_job(find_project(key), job), user_of(request)))


class LogView(APIView):
    @route("get_log", needs="viewer", gives=Log)
    def get(self, request: Request, key: str, job: int, position: int) -> Response:
        """An activity's log."""
        activity = find_job(find_project(key), job).activities.filter(position=position).first()
        if activity is None:
            raise NotFound(f"Job {job} has no activity {position}.")
        return answer(Log(lines=activity.log))


urlpatterns = [
    path("plan/", PlanView.as_view()),
    path("jobs/", JobsView.as_view()),
    path("jobs/<int:job>/", JobView.as_view()),
    path("jobs/<int:job>/abort/", AbortView.as_view()),
    path("jobs/<int:job>/retry/", RetryView.as_view()),
    path("jobs/<int:job>/activities/<int:position>/log/", LogView.as_view()),
]
