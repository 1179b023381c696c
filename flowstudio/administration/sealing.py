"""Secrets in the database, encrypted with a key that follows from the secret key."""

import base64

from django.conf import settings
from django.utils.crypto import salted_hmac

from flowstudio.core.errors import DataError


def _key() -> bytes:
    derived = salted_hmac("flowstudio.sealing", "", settings.SECRET_KEY, algorithm="sha256")
    return base64.urlsafe_b64encode(derived.digest())


def seal(secret: str) -> str:
    from cryptography.fernet import Fernet

    return Fernet(_key()).encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str, what: str) -> str:
    from cryptography.fernet import Fernet, InvalidToken

    try:
        return Fernet(_key()).decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise DataError(
            f"{what} was stored under another secret key. An administrator must enter it again."
        ) from None
