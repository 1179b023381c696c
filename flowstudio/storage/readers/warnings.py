"""The warnings about many files: abridged, asked as questions, and kept with a version."""

import re
from collections.abc import Iterable
from typing import Any

from flowstudio.core.remedies import FileChoice, FileQuestion
from flowstudio.core.values import canonical
from flowstudio.storage.readers.doubts import Doubt

_MOST = 50


def abridged(warnings: Iterable[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(warnings))
    if len(distinct) <= _MOST + 1:
        return distinct
    return (*distinct[:_MOST], f"There are {len(distinct) - _MOST} more warnings about the files.")


def questions(warnings: Iterable[str]) -> tuple[FileQuestion, ...]:
    """Settings hold for all files and columns, so doubts with the same choices are one question."""
    alike: dict[str, list[Doubt]] = {}
    for each in warnings:
        if isinstance(each, Doubt):
            choices = sorted(canonical(dict(settings)) for settings in each.choices.values())
            alike.setdefault("".join(choices), []).append(each)
    return tuple(
        FileQuestion(
            text=first.question,
            reason=_without_advice(first),
            choices=tuple(FileChoice(label=k, settings=dict(v)) for k, v in first.choices.items()),
            warnings=(first, *others),
        )
        for first, *others in alike.values()
    )


def _without_advice(doubt: Doubt) -> str:
    """The choices take the place of the sentences that say what to set."""
    first, *others = re.split(r"(?<=\.) (?=[A-Z])", doubt)
    return " ".join([first, *(each for each in others if not re.search(r"\b[Ss]et [a-z]", each))])


def kept(warnings: Iterable[str]) -> list[Any]:
    """As JSON, for `recalled`."""
    return [
        [each, each.question, [[label, dict(one)] for label, one in each.choices.items()]]
        if isinstance(each, Doubt)
        else each
        for each in warnings
    ]


def recalled(stored: Iterable[Any]) -> list[str]:
    return [
        each if isinstance(each, str) else Doubt(each[0], each[1], dict(each[2])) for each in stored
    ]
