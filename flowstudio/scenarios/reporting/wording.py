"""A run's facts as a mail, and as the body for Slack and other webhooks."""

import html
import re
from collections.abc import Iterator

from flowstudio.administration.channels.sending import Message
from flowstudio.scenarios.reporting.facts import RunFacts

_ENDINGS = {"done": "succeeded", "failed": "failed", "aborted": "was aborted"}
_TRIGGERS = {
    "manual": "By hand",
    "api": "The API",
    "command": "The command line",
    "schedule": "A schedule",
    "source": "A source",
    "scenario": "Another scenario",
}
_CHAT_LENGTH = 15_000


def message_of(facts: RunFacts) -> Message:
    subject = f"{facts.scenario} {_ENDINGS[facts.outcome]} in {facts.project_name}"
    text = "\n".join([subject, *_lines(facts)])
    chat = {"text": _for_chat(text), "mrkdwn": False, "unfurl_links": False}
    return Message(subject, f"{text}\n", chat | facts.plain())


def _lines(facts: RunFacts) -> Iterator[str]:
    if facts.failure:
        yield facts.failure
    yield ""
    yield f"Project: {facts.project_name} ({facts.project})"
    yield f"Scenario: {facts.scenario}, run {facts.run}"
    details = ", ".join(filter(None, (facts.cause, facts.author)))
    yield f"Trigger: {_TRIGGERS[facts.trigger]}" + (f" ({details})" if details else "")
    yield f"Scheduled for: {facts.scheduled_at:%Y-%m-%d %H:%M} ({facts.timezone})"
    yield f"Duration: {_duration(facts.duration_seconds)}"
    if facts.url:
        yield f"Link: {facts.url}"
    steps = [
        f"{each.number}. {each.title}: {each.outcome}"
        + (f" after {each.tries} tries" if each.tries > 1 else "")
        + (f". {each.message}" if each.message else "")
        for each in facts.steps
    ]
    yield from _section("Steps", steps, facts.step_count)
    yield from _section("Warnings", [f"- {each}" for each in facts.warnings], facts.warning_count)


def _section(title: str, lines: list[str], count: int) -> Iterator[str]:
    if lines:
        yield from ("", title, *lines)
    if count > len(lines):
        yield f"And {count - len(lines):,} more."


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return "It never started"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{seconds:.1f} s"


def _for_chat(text: str) -> str:
    # Slack mentions by <…>. Its imitators also take a bare @name, which a zero-width space breaks.
    safe = re.sub(r"(?<![^\W_])@", "@\u200b", html.escape(text, quote=False))
    if len(safe) <= _CHAT_LENGTH:
        return safe
    return safe[:_CHAT_LENGTH].rpartition("\n")[0] + "\n…"
