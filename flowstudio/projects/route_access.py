"""Apart from `access.py`, since the verbs need that and would be slowed by loading DRF."""

from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from flowstudio.accounts.models import User
from flowstudio.core.errors import Forbidden
from flowstudio.projects.access import require_role

if TYPE_CHECKING:  # DRF imports this module while it defines its views.
    from rest_framework.views import APIView

    from flowstudio.framework.api import Needs


class RouteAccess(BasePermission):
    """Holds each request to what its `route` needs. A method without one is closed to all."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if not isinstance(user := request.user, User):
            return False
        verb = (request.method or "").lower()
        if verb == "options" or verb not in view.http_method_names or not hasattr(view, verb):
            return True  # No code of the view runs.
        needs: Needs | None = getattr(getattr(view, verb), "needs", None)
        if needs is None:
            return False
        if needs == "administrator":
            if not user.is_superuser:
                raise Forbidden("Only an administrator can do this.")
        elif needs != "account":
            require_role(user, view.kwargs["key"], needs)
        return True
