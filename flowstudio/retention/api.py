from django.db import transaction
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.framework.api import answer, body, route
from flowstudio.projects import events
from flowstudio.projects.models import find_project
from flowstudio.retention.rules import Retention, retention_of


class RetentionView(APIView):
    @route("get_retention", needs="viewer", gives=Retention)
    def get(self, request: Request, key: str) -> Response:
        """How long the project keeps earlier versions, jobs and logs."""
        return answer(retention_of(find_project(key)))

    @route("set_retention", needs="owner", takes=Retention, gives=Retention)
    def patch(self, request: Request, key: str) -> Response:
        """Change the fields that are given. What the next cleanups remove cannot be undone."""
        given = body(request, Retention).model_dump(exclude_unset=True)
        with transaction.atomic():
            locked = events.lock(find_project(key).pk)
            locked.retention |= given
            locked.save(update_fields=["retention"])
            events.announce(locked, {"type": "data"})
        return answer(retention_of(locked))
