import hashlib
import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    # Python runs on the workers, unconfined. See docs/security.md.
    writes_python = models.BooleanField(default=False)

    @property
    def may_write_python(self) -> bool:
        return self.is_superuser or self.writes_python

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()


class ApiToken(models.Model):
    """Only a hash is kept, so a token is shown once, when it is made."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    hash = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class PasswordAttempt(models.Model):
    """A password that was wrong, or is being checked. See attempts.py."""

    account = models.CharField(max_length=64, db_index=True)
    address = models.CharField(max_length=50, db_index=True)
    at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"{self.address} at {self.at}"


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = f"fs_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=user, name=name, hash=_hash(secret)), secret


def bearer(authorization: str) -> User | None:
    """The user behind an Authorization header."""
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() != "bearer":
        return None
    return User.objects.filter(tokens__hash=_hash(secret.strip()), is_active=True).first()
