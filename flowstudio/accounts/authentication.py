from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from flowstudio.accounts.models import User, bearer


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, None] | None:
        header = request.headers.get("Authorization", "")
        if not header.lower().startswith("bearer"):  # A proxy's own Basic sign-in, say.
            return None
        if user := bearer(header):
            return user, None
        raise AuthenticationFailed("This token is unknown or was revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


def user_of(request: Request) -> User:
    assert isinstance(request.user, User), "Every API view requires a signed-in user."
    return request.user
