"""Sending a run's reports side by side, so that none waits for another."""

import logging
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue

from django.conf import settings
from django.db import connection

from flowstudio.administration.channels.faults import Undelivered
from flowstudio.administration.channels.saving import channel_for
from flowstudio.administration.channels.sending import Message, send
from flowstudio.administration.models import Channel
from flowstudio.core.errors import NotFound, UserError
from flowstudio.core.scenarios.reporters import Reporter
from flowstudio.jobs.watcher import shutting_down
from flowstudio.scenarios.models import ScenarioRun
from flowstudio.scenarios.outcomes import ReporterOutcome
from flowstudio.scenarios.reporting import claims
from flowstudio.scenarios.reporting.facts import facts_of
from flowstudio.scenarios.reporting.wording import message_of

logger = logging.getLogger(__name__)

PAUSES: tuple[float, ...] = (2, 10)
"""In seconds, before each new try after a passing fault."""


def start_reports(number: int) -> threading.Thread:
    """The thread ends when all have an outcome, or at once if another has claimed the run."""

    def work() -> None:
        try:
            with suppress(NotFound):  # The project was deleted.
                _send_all(number)
        except Exception:
            logger.exception("Cannot report on run %s", number)
        finally:
            connection.close()

    thread = threading.Thread(target=work, name="reports", daemon=True)
    thread.start()
    return thread


def _send_all(number: int) -> None:
    runs = ScenarioRun.objects.select_related("project", "author")
    if not claims.claim(number) or not (run := runs.filter(pk=number).first()):
        return
    if not (reporters := claims.due_reporters(run)):
        claims.record(run, [])
        return
    message = message_of(facts_of(run))
    ended: SimpleQueue[ReporterOutcome] = SimpleQueue()

    def deliver(reporter: Reporter, channel: Channel) -> None:
        ended.put(_delivered(reporter, channel, message))

    for reporter in reporters:
        try:
            channel = channel_for(reporter.channel, run.project.uid)
        except NotFound as error:
            ended.put(claims.outcome(reporter.channel, error.message))
        else:
            threading.Thread(target=deliver, args=[reporter, channel], daemon=True).start()
    left = len(reporters)
    while left:
        try:
            claims.record(run, [ended.get(timeout=settings.LEASE_SECONDS / 3)])
            left -= 1
        except Empty:
            claims.renew(run)


def _delivered(reporter: Reporter, channel: Channel, message: Message) -> ReporterOutcome:
    tries = 0
    while True:
        tries += 1
        try:
            return claims.outcome(reporter.channel, send(channel, message, reporter.to), sent=True)
        except UserError as error:
            again = isinstance(error, Undelivered) and error.passing and tries <= len(PAUSES)
            if not again or shutting_down.wait(PAUSES[tries - 1]):
                count = f" It was tried {tries} times." if tries > 1 else ""
                return claims.outcome(reporter.channel, error.message + count)
        except Exception as error:
            # Without its text, which could quote a secret.
            said = f"Sending ended with an unexpected {type(error).__name__}."
            logger.error("The channel %s failed. %s", channel.name, said)
            return claims.outcome(reporter.channel, said)
