from datetime import datetime
from itertools import islice
from zoneinfo import ZoneInfo

from django.urls import path
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.scenarios.schedules import Schedule, check_cron, spelled
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route
from flowstudio.projects.flows import load
from flowstudio.projects.models import find_project
from flowstudio.scenarios.triggers.standing import NEXT_RUNS


class ScheduleDraft(Value):
    cron: str


class SchedulePreview(Value):
    description: str
    """The schedule in plain words."""
    timezone: str
    """The project's."""
    next_runs: list[datetime]
    """With the offsets of that time zone."""


class SchedulePreviewView(APIView):
    @route("preview_schedule", needs="viewer", takes=ScheduleDraft, gives=SchedulePreview)
    def post(self, request: Request, key: str) -> Response:
        """When a schedule would fire. A bad one is refused at the field `cron`."""
        zone = load(find_project(key)).flow.settings.timezone
        check_cron(cron := body(request, ScheduleDraft).cron)
        schedule = Schedule(spelled(cron), zone)
        coming = islice(schedule.after(timezone.now()), NEXT_RUNS)
        times = [each.astimezone(ZoneInfo(zone)) for each in coming]
        return answer(
            SchedulePreview(description=schedule.in_words, timezone=zone, next_runs=times)
        )


urlpatterns = [path("schedule-preview/", SchedulePreviewView.as_view())]
