"""The consistency check."""

from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.framework.api import answer, body, route
from flowstudio.projects.consistency import CheckReport, CheckRequest, check_flow
from flowstudio.projects.models import find_project


class CheckView(APIView):
    @route("check_flow", needs="editor", takes=CheckRequest, gives=CheckReport)
    def post(self, request: Request, key: str) -> Response:
        """Where schemas, recipes and data disagree. It changes and builds nothing."""
        return answer(check_flow(find_project(key), body(request, CheckRequest)))
