from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.core.lineage import Lineage
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, parameters, route
from flowstudio.projects.lineage import lineage_of
from flowstudio.projects.models import find_project


class LineageQuestion(Value):
    column: str
    """A column of the dataset's declared schema. It is required."""


class LineageView(APIView):
    @route("trace_column", needs="viewer", query=LineageQuestion, gives=Lineage)
    def get(self, request: Request, key: str, item: str) -> Response:
        """Where a column comes from, and all that uses it. It reads no data."""
        column = parameters(request, LineageQuestion).column
        return answer(lineage_of(find_project(key), item, column))
