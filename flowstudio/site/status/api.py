from django.utils import timezone
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.framework.api import answer, route
from flowstudio.site.status.report import StudioStatus, report_disk, report_queue, report_workers


class StatusView(APIView):
    @route("get_status", needs="administrator", gives=StudioStatus)
    def get(self, request: Request) -> Response:
        """The workers, the queue and the disk."""
        disk, (workers, elsewhere), queue = report_disk(), report_workers(), report_queue()
        return answer(
            StudioStatus(
                now=timezone.now(), workers=workers, elsewhere=elsewhere, queue=queue, disk=disk
            )
        )
