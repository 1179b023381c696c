"""How a delivery fails, and how one that hangs is ended."""

import os
import socket
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from flowstudio.core.errors import DataError

SILENCE_SECONDS: float = 10
ATTEMPT_SECONDS: float = 30


class Undelivered(DataError):
    """Every account may read its message, so that names no host, URL or password."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing
        """The message was not taken, and might be if it is sent again."""


def unreachable(what: str, error: OSError) -> Undelivered:
    """For a fault before any of the message was sent."""
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = error.verify_message.rstrip(".")
        if "mismatch" in reason:  # It quotes the host.
            reason = "it is for another host"
        return Undelivered(f"The certificate of the {what} is not trusted: {reason}.")
    if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
        return Undelivered(f"The {what} does not speak TLS on this port, or no safe version of it.")
    if isinstance(error, socket.gaierror):
        return Undelivered(f"The host of the {what} was not found.", passing=True)
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return Undelivered(f"The {what} did not answer in time.", passing=True)
    reason = os.strerror(error.errno) if error.errno else "The connection was closed"
    return Undelivered(f"Cannot reach the {what}: {reason.lower()}.", passing=True)


def unconfirmed(what: str) -> Undelivered:
    """Not passing, since another try could deliver the message twice."""
    return Undelivered(f"The {what} did not confirm the message, which may have arrived.")


@contextmanager
def time_limit() -> Iterator[Callable[[socket.socket], None]]:
    """Cuts the sockets that it is given, since a trickle of bytes never trips their timeouts."""
    watched: list[socket.socket] = []
    over = threading.Event()

    def cut() -> None:
        over.set()
        for each in watched:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def watch(connected: socket.socket) -> None:
        # A duplicate, since STARTTLS takes the descriptor away from the original.
        watched.append(stack.enter_context(socket.socket(fileno=os.dup(connected.fileno()))))
        if over.is_set():
            cut()

    with ExitStack() as stack:
        timer = threading.Timer(ATTEMPT_SECONDS, cut)
        timer.daemon = True
        timer.start()
        try:
            yield watch
        finally:
            timer.cancel()
            timer.join()
