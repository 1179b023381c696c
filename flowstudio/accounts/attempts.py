"""Limits on guessing passwords. They are counted in the database, so all servers share them."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from ipaddress import IPv6Address, IPv6Network, ip_address

from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from rest_framework.exceptions import APIException

from flowstudio.accounts.models import PasswordAttempt, User

logger = logging.getLogger(__name__)

WINDOW = timedelta(minutes=15)
LIMITS = {("account", "address"): 5, ("account",): 20, ("address",): 50}
"""Wrong passwords within the window. One address alone cannot lock an account for all others."""


class TooManyAttempts(APIException):
    status_code = 429
    default_code = "too_many_attempts"

    def __init__(self, left: timedelta) -> None:
        self.wait = math.ceil(left.total_seconds())
        minutes = math.ceil(self.wait / 60)
        span = "a minute" if minutes == 1 else f"{minutes} minutes"
        super().__init__(f"Too many wrong passwords. Try again in {span}.")


@contextmanager
def attempt(request: HttpRequest, username: str) -> Iterator[None]:
    """Around the check of a password, which must raise if it is wrong. Not in a transaction.

    The attempt counts as wrong before the check begins, so parallel ones cannot outrun a limit.
    """
    now = timezone.now()
    who = {"account": _account(username), "address": _address(request)}
    attempts = PasswordAttempt.objects
    attempts.filter(at__lte=now - WINDOW).delete()
    own = attempts.create(at=now, **who)
    others = attempts.exclude(pk=own.pk).order_by("-at").values_list("at", flat=True)
    barring = [
        at
        for shared, limit in LIMITS.items()
        for at in others.filter(**{each: who[each] for each in shared})[limit - 1 : limit]
    ]
    if barring:
        own.delete()
        logger.warning("Too many wrong passwords: refused an attempt from %s.", who["address"])
        raise TooManyAttempts(max(barring) + WINDOW - now)
    yield
    attempts.filter(**who).delete()


def _account(username: str) -> str:
    """Hashed, since people type passwords there. A new password starts a new count."""
    password = User.objects.filter(username=username).values_list("password", flat=True).first()
    return salted_hmac(__name__, f"{username} {password}", algorithm="sha256").hexdigest()


def _address(request: HttpRequest) -> str:
    """The web server has already looked behind the proxies that it trusts."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return "an unknown address"
    if isinstance(address, IPv6Address):  # One subscriber has a whole network of them.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
