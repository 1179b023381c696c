"""The content security policy. docs/security.md explains it."""

import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase

HEADER = "Content-Security-Policy"
_ALWAYS = "default-src 'none'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'"
FOR_DATA = f"{_ALWAYS}; form-action 'none'; sandbox"
"""All that users made comes from the API. Opened as a page, it has no origin and runs nothing."""


def _for_page(nonce: str) -> str:
    # The icons of the grid and the code editor are data URLs. Typing over highlighted code makes
    # Chromium set a style attribute, which unlike a style sheet can select and so reveal nothing.
    return (
        f"{_ALWAYS}; form-action 'self'; script-src 'self'; worker-src 'self'; connect-src 'self'; "
        f"style-src 'self' 'nonce-{nonce}'; style-src-attr 'unsafe-inline'; "
        "font-src 'self'; img-src 'self' data:"
    )


class PolicyMiddleware:
    """Gives templates `request.style_nonce`."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        nonce = vars(request)["style_nonce"] = secrets.token_urlsafe(16)
        response = self.get_response(request)
        response[HEADER] = FOR_DATA if request.path.startswith("/api/v1/") else _for_page(nonce)
        return response
