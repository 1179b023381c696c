"""Results that are kept from one check to the next."""

from collections.abc import Callable
from typing import Any

from flowstudio import __version__
from flowstudio.core.flow import Flow
from flowstudio.core.values import Value, digest
from flowstudio.projects import memos
from flowstudio.projects.consistency.reports import CheckFinding
from flowstudio.projects.models import Project

_MEMO = "consistency"


class Verdict(Value):
    findings: tuple[CheckFinding, ...] = ()
    sampled: bool = False
    lasting: bool = True
    """False where another try might end otherwise, as after a full disk."""


class Kept:
    """One memo holds them all, so that any check takes one read and one write."""

    def __init__(self, project: Project, recheck: bool) -> None:
        self._project, self._recheck = project, recheck
        self._before: dict[str, Any] = memos.recall(project, [_MEMO]).get(_MEMO, {})
        self._now = dict(self._before)
        self._recalled: set[str] = set()
        self._judged: set[str] = set()

    @property
    def count(self) -> int:
        return len(self._recalled - self._judged)

    def verdict(
        self, node: str, grounds: object, judge: Callable[[], Verdict], *, slow: bool = False
    ) -> Verdict:
        """`grounds` is all that the verdict depends on, as JSON. Quick and slow ones lie apart."""
        place, stamp = f"{node} {'slow' if slow else 'quick'}", digest([__version__, grounds])
        old, kept = self._now.pop(place, (None, None))
        if old == stamp and not self._recheck:
            self._recalled.add(node)
            verdict = Verdict.model_validate(kept)
        else:
            self._judged.add(node)
            verdict = judge()
        if verdict.lasting:
            self._now[place] = [stamp, verdict.brief()]
        return verdict

    def save(self, flow: Flow) -> None:
        now = {place: each for place, each in self._now.items() if place.split()[0] in flow.nodes}
        if now != self._before:
            memos.remember(self._project, {_MEMO: now})
