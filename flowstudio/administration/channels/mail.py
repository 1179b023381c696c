"""Sending one mail through Django's SMTP backend."""

import smtplib
import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from flowstudio.administration.channels import faults
from flowstudio.administration.channels.destinations import MailServer
from flowstudio.administration.channels.faults import Undelivered

_WHAT = "mail server"


class _Backend(EmailBackend):
    """Also has its socket watched, and keeps the recipients that the server refused."""

    def __init__(
        self, server: MailServer, password: str, watch: Callable[[socket.socket], None]
    ) -> None:
        super().__init__(
            host=server.host,
            port=server.used_port,
            username=server.user,
            password=password,
            use_tls=server.security == "starttls",
            use_ssl=server.security == "tls",
            timeout=faults.SILENCE_SECONDS,
        )
        self.watch = watch
        self.refused: list[str] = []

    @property
    def connection_class(self) -> Any:
        backend = self

        class Watched(super().connection_class):  # type: ignore[misc]
            def _get_socket(self, *arguments: Any) -> Any:
                backend.watch(connected := super()._get_socket(*arguments))
                return connected

            def sendmail(self, *arguments: Any) -> None:
                backend.refused += super().sendmail(*arguments)

        return Watched


def send_mail(
    server: MailServer, password: str, to: Sequence[str], subject: str, text: str
) -> list[str]:
    """Gives the recipients that the server refused, if it took others."""
    # The header keeps out-of-office replies away.
    headers = {"Auto-Submitted": "auto-generated"}
    mail = EmailMessage(_one_line(subject, 200), text, server.sender, to, headers=headers)
    with faults.time_limit() as watch:
        backend = _Backend(server, password, watch)
        try:
            _open(backend, password)
            backend.send_messages([mail])
        except smtplib.SMTPRecipientsRefused as error:
            # If one may be taken later, nobody has got it yet, so all can be tried again.
            code, said = min(error.recipients.values())
            raise _refusal("the recipients", code, said, password) from None
        except smtplib.SMTPResponseException as error:
            if error.smtp_code < 0:  # The reply was cut off.
                raise faults.unconfirmed(_WHAT) from None
            what = "the sender" if isinstance(error, smtplib.SMTPSenderRefused) else "the message"
            raise _refusal(what, error.smtp_code, error.smtp_error, password) from None
        except OSError:
            raise faults.unconfirmed(_WHAT) from None
        finally:
            with suppress(OSError):
                backend.close()
    return backend.refused


def _open(backend: _Backend, password: str) -> None:
    try:
        backend.open()
        if backend.connection:
            backend.connection.ehlo_or_helo_if_needed()
    except smtplib.SMTPAuthenticationError as error:
        message = f"The {_WHAT} refused the user and password ({error.smtp_code})."
        raise Undelivered(message, passing=400 <= error.smtp_code < 500) from None
    except smtplib.SMTPResponseException as error:
        if error.smtp_code < 0:
            raise Undelivered("What answers on this port is not a mail server.") from None
        raise _refusal("the connection", error.smtp_code, error.smtp_error, password) from None
    except smtplib.SMTPServerDisconnected as error:
        raise faults.unreachable(_WHAT, error) from None
    except smtplib.SMTPException as error:
        if "STARTTLS" in str(error):
            raise Undelivered(f"The {_WHAT} does not offer STARTTLS.") from None
        raise Undelivered(
            f"The {_WHAT} offers no sign-in by password. It may need STARTTLS or TLS, or no user."
        ) from None
    except OSError as error:
        raise faults.unreachable(_WHAT, error) from None


def _refusal(what: str, code: int, said: bytes | str, password: str) -> Undelivered:
    text = said.decode(errors="replace") if isinstance(said, bytes) else said
    text = _one_line(text.replace(password, "***") if password else text, 200).rstrip(".")
    return Undelivered(f"The {_WHAT} refused {what}: {code} {text}.", passing=400 <= code < 500)


def _one_line(text: str, length: int) -> str:
    # Mail programs decode what follows "=?" in a header, and it could hold a line break.
    shown = "".join(c if c.isprintable() else " " for c in text[:length]).replace("=?", "= ?")
    return " ".join(shown.split())
