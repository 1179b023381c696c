from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route
from flowstudio.projects.foldability import obstacle
from flowstudio.projects.models import find_project
from flowstudio.projects.reading import flow_to_read


class VirtualQuestion(Value):
    items: list[str]
    """By name or id."""


class VirtualObstacles(Value):
    obstacles: dict[str, str]
    """By id, for those that cannot be virtual: why not, as a sentence."""


class VirtualObstaclesView(APIView):
    @route("find_virtual_obstacles", needs="viewer", takes=VirtualQuestion, gives=VirtualObstacles)
    def post(self, request: Request, key: str) -> Response:
        """Which of these items cannot be virtual, and why. It changes nothing."""
        project = find_project(key)
        flow, sandbox = flow_to_read(project), project.sandbox
        items = map(flow.find_item, body(request, VirtualQuestion).items)
        found = {each.id: why for each in items if (why := obstacle(sandbox, flow, each))}
        return answer(VirtualObstacles(obstacles=found))
