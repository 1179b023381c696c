"""The sign-in link that `serve` prints: whoever can run it on the home owns the studio."""

from datetime import timedelta
from urllib.parse import urlencode

from django.contrib.auth.hashers import make_password
from django.core import signing

from flowstudio.accounts.models import User

OWNER = "admin"
VALID_FOR = timedelta(days=1)
_SALT = "flowstudio.sign-in-link"


def sign_in_link(address: str) -> str:
    """Just the address once a team has demoted or deactivated `admin`: a restart undoes neither."""
    owner, _ = User.objects.get_or_create(
        username=OWNER,
        defaults={"is_superuser": True, "is_staff": True, "password": make_password(None)},
    )
    if not (owner.is_superuser and owner.is_active):
        return f"{address}/"
    return f"{address}/sign-in/?{urlencode({'token': signing.dumps(owner.pk, salt=_SALT)})}"


def user_of_link(token: str) -> User | None:
    try:
        key = signing.loads(token, salt=_SALT, max_age=VALID_FOR)
    except signing.BadSignature:
        return None
    return User.objects.filter(pk=key, is_active=True, is_superuser=True).first()
