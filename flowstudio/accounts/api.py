from datetime import datetime
from typing import Annotated

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.urls import path
from pydantic import Field
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowstudio.accounts.authentication import user_of
from flowstudio.accounts.models import issue_token
from flowstudio.core.schema import Text
from flowstudio.core.values import Value
from flowstudio.framework.api import answer, body, route


class Me(Value):
    username: str
    administrator: bool
    writes_python: bool
    """Whether you may write Python recipes and dependency functions."""
    has_password: bool
    upload_limit: int
    """The most bytes that an uploaded file may have."""


class NewToken(Value):
    name: Annotated[Text, Field(min_length=1, max_length=100)]


class Token(Value):
    id: int
    name: str
    created_at: datetime


class IssuedToken(Token):
    secret: str
    """Send it as `Authorization: Bearer SECRET`. It is not shown again."""


class Tokens(Value):
    tokens: list[Token]


class MeView(APIView):
    @route("get_me", needs="account", gives=Me)
    def get(self, request: Request) -> Response:
        """Who is signed in."""
        user = user_of(request)
        return answer(
            Me(
                username=user.username,
                administrator=user.is_superuser,
                writes_python=user.may_write_python,
                has_password=user.has_password,
                upload_limit=settings.UPLOAD_LIMIT,
            )
        )


class TokensView(APIView):
    @route("list_tokens", needs="account", gives=Tokens)
    def get(self, request: Request) -> Response:
        """Your API tokens."""
        rows = user_of(request).tokens.order_by("-id").values("id", "name", "created_at")
        return answer(Tokens(tokens=[Token(**row) for row in rows]))

    @route("create_token", needs="account", takes=NewToken, gives=IssuedToken, status=201)
    def post(self, request: Request) -> Response:
        """Make a token that can do all that you can."""
        token, secret = issue_token(user_of(request), body(request, NewToken).name)
        issued = IssuedToken(
            id=token.id, name=token.name, created_at=token.created_at, secret=secret
        )
        return answer(issued, 201)


class TokenView(APIView):
    @route("revoke_token", needs="account")
    def delete(self, request: Request, token: int) -> Response:
        """Revoke a token."""
        get_object_or_404(user_of(request).tokens, pk=token).delete()
        return answer()


urlpatterns = [
    path("me/", MeView.as_view()),
    path("tokens/", TokensView.as_view()),
    path("tokens/<int:token>/", TokenView.as_view()),
]
