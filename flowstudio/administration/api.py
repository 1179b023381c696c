from django.db.models.functions import Lower
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.administration.connections import (
    ConnectionReport,
    ConnectionSettings,
    NewConnection,
    connection_named,
    save_connection,
    try_connection,
)
from flowstudio.administration.models import Connection
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route


class Connections(Value):
    connections: list[ConnectionReport]


class ConnectionTrial(ConnectionSettings):
    connection: str | None = None
    """The saved connection that is being edited, whose password may be used."""


class ConnectionVerdict(Value):
    message: str


class ConnectionsView(APIView):
    @route("list_connections", needs="account", gives=Connections)
    def get(self, request: Request) -> Response:
        """The connections to databases. Only administrators get their addresses."""
        in_full = user_of(request).is_superuser
        rows = Connection.objects.order_by(Lower("name"))
        reports = [ConnectionReport.of(row, in_full=in_full) for row in rows]
        return answer(Connections(connections=reports))

    @route(
        "create_connection",
        needs="administrator",
        takes=NewConnection,
        gives=ConnectionReport,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """Add a connection, without contacting the database."""
        row = save_connection(body(request, NewConnection))
        return answer(ConnectionReport.of(row, in_full=True), 201)


class ConnectionView(APIView):
    @route("replace_connection", needs="administrator", takes=NewConnection, gives=ConnectionReport)
    def put(self, request: Request, name: str) -> Response:
        """Change or rename a connection."""
        row = save_connection(body(request, NewConnection), connection_named(name))
        return answer(ConnectionReport.of(row, in_full=True))

    @route("delete_connection", needs="administrator")
    def delete(self, request: Request, name: str) -> Response:
        """Delete a connection."""
        connection_named(name).delete()
        return answer()


class ConnectionTestView(APIView):
    @route("test_connection", needs="administrator", takes=ConnectionTrial, gives=ConnectionVerdict)
    def post(self, request: Request) -> Response:
        """Connect with these settings, without saving them."""
        trial = body(request, ConnectionTrial)
        stored = None if trial.connection is None else connection_named(trial.connection)
        return answer(ConnectionVerdict(message=try_connection(trial, stored)))


urlpatterns = [
    path("connections/", ConnectionsView.as_view()),
    path("connections/<str:name>/", ConnectionView.as_view()),
    path("connection-test/", ConnectionTestView.as_view()),
]
