"""How the REST API reads bodies, answers and reports errors."""

import logging
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.http import Http404, UnreadablePostError
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework import exceptions
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from flowstudio.core.errors import Conflict, Forbidden, NotFound, Refused, UserError
from flowstudio.core.limits import is_disk_full, no_room
from flowstudio.core.remedies import Remedy
from flowstudio.core.storable import check_storable
from flowstudio.core.values import Number, Value, refusing_invalid
from flowstudio.framework.database import is_outage

logger = logging.getLogger(__name__)

V = TypeVar("V", bound=Value)
View = TypeVar("View", bound=Callable[..., Any])
Needs = Literal["account", "viewer", "editor", "owner", "administrator"]
"""Who may use a route. A role is one in the project that the route's `key` names."""


class Error(Value):
    code: str
    message: str
    node: str | None = None
    """The id of the node that it is about."""
    field: str | None = None
    """A dotted path, such as `settings.query`."""
    line: int | None = None
    remedy: Remedy | None = None
    """For a source that cannot be read: what would mend it."""

    @classmethod
    def of(cls, error: UserError) -> "Error":
        return cls(
            code=error.code,
            message=error.message,
            node=error.node,
            field=error.field,
            line=error.line,
            remedy=error.remedy,
        )


class Paging(Value):
    offset: Number = 0
    limit: Annotated[int, Field(ge=0, le=1000)] = 50

    @property
    def span(self) -> slice:
        return slice(self.offset, self.offset + self.limit)


def route(
    name: str,
    *,
    needs: Needs,
    takes: Any = None,
    query: type[Value] | None = None,
    gives: Any = None,
    status: int | tuple[int, str] = 200,
) -> Callable[[View], View]:
    """Say who may use a view's method, and describe it for OpenAPI along with its docstring."""
    describe = extend_schema(
        operation_id=name,
        request=takes,
        parameters=[] if query is None else _parameters(query),
        responses={status if gives else 204: gives, "4XX": Error},
        extensions={"x-needs": needs},
    )

    def mark(method: View) -> View:
        vars(method)["needs"] = needs
        return describe(method)

    return mark


def _parameters(query: type[Value]) -> list[OpenApiParameter]:
    whole = query.model_json_schema()
    return [
        OpenApiParameter(
            name,
            type=schema,
            required=name in whole.get("required", ()),
            description=schema.get("description", ""),
        )
        for name, schema in whole["properties"].items()
    ]


def body(request: Request, shape: type[V]) -> V:
    try:
        data = request.data
    except RecursionError:
        raise Refused("The body is nested too deeply.") from None
    return _validated(data, shape)


def parameters(request: Request, shape: type[V]) -> V:
    return _validated(request.query_params.dict(), shape)


def _validated(data: object, shape: type[V]) -> V:
    check_storable(data)
    with refusing_invalid():
        return shape.model_validate(data)


def answer(value: Value | None = None, status: int = 200) -> Response:
    return Response(status=204) if value is None else Response(value.plain(), status=status)


def handle_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if is_outage(error):
        logger.warning("The database does not answer: %s", error)
        message = "The studio's database does not answer. Try again in a moment."
        return answer(Error(code="database_unavailable", message=message), 503)
    if isinstance(error, UnreadablePostError):
        error = Refused("The request was cut off. Send it again.")
    elif isinstance(error, TooManyFieldsSent | TooManyFilesSent | RequestDataTooBig):
        error = Refused("The request has too many fields, or one that is too long.")
    elif isinstance(error, OSError) and is_disk_full(error):
        error = no_room("this file")
    if isinstance(error, UserError):
        statuses = ((Forbidden, 403), (NotFound, 404), (Conflict, 409), (Refused, 400))
        status = next((code for kind, code in statuses if isinstance(error, kind)), 422)
        return answer(Error.of(error), status)
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    response = exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = Error(code=error.default_code, message=str(error.detail)).plain()
    return response
