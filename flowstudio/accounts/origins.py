"""A page from another origin gets no answer, even if its visitor is signed in here."""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponseBase, JsonResponse

from flowstudio.framework.api import Error


def same_origin(origin: str | None, host: str) -> bool:
    """Scripts send no Origin. Another port of the same host is another origin."""
    try:
        return origin is None or urlsplit(origin).netloc.lower() == host.lower()
    except ValueError:
        return False


class SameOriginMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A browser sends no Origin with a plain GET, such as an image's, but it sends this.
        foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        foreign |= not same_origin(request.headers.get("Origin"), request.get_host())
        if foreign and request.path.startswith("/api/v1/"):
            message = "The API does not answer pages from other origins."
            return JsonResponse(Error(code="other_origin", message=message).plain(), status=403)
        return self.get_response(request)
