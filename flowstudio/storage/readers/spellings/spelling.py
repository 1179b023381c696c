"""One way of writing values of one type."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from flowstudio.core.quoting import quote_text
from flowstudio.core.types import Type
from flowstudio.storage.readers.table import Conversion

_SPACES = " \t\xa0"
_MISSING = f"[{_SPACES}]*(?i:na|n/a|null)?[{_SPACES}]*"


def is_missing(text: str) -> bool:
    return bool(re.fullmatch(_MISSING, text))


def filled(cell: str) -> str:
    """SQL for the opposite of `is_missing`."""
    return f"NOT {matches(cell, _MISSING)}"


def matches(text: str, pattern: str) -> str:
    return f"regexp_full_match({text}, {quote_text(pattern)})"


def let(name: str, value: str, body: str) -> str:
    """SQL that computes `value` once. DuckDB shares no subexpressions inside a CASE."""
    return f"list_transform([{value}], lambda {name}: {body})[1]"


@dataclass(frozen=True)
class Spelling:
    """Patterns run both in Python and in DuckDB, so they keep to what `re` and RE2 share."""

    type: Type
    pattern: str
    convert: Callable[[str], str]
    """SQL for the value of a trimmed text that matches. Null if the type cannot hold it exactly."""
    plain: str
    """Those texts that DuckDB's own cast reads exactly or not at all, which is far faster."""
    choice: str | None = None
    """The decimal mark or the date order that it assumes."""
    needs_setting: bool = False
    """Whether the values alone can never prove it."""
    plain_texts: tuple[str, ...] = ()
    """All that `plain` matches, where they are few: comparing is faster than matching."""

    def admits(self, text: str) -> bool:
        return self.all_plain([text]) or bool(re.fullmatch(self.pattern, text.strip(_SPACES)))

    def all_plain(self, texts: Iterable[str]) -> bool:
        return all(re.fullmatch(self.plain, text) for text in texts)

    def conversion(self, cell: str, *, only_plain: bool = False) -> Conversion:
        """With `only_plain`, other texts count as misfits, and the SQL is quicker to plan."""
        texts = ", ".join(map(quote_text, self.plain_texts))
        is_plain = f"{cell} IN ({texts})" if texts else matches(cell, self.plain)
        value = f"CASE WHEN {is_plain} THEN TRY_CAST({cell} AS {self.type.sql()})"
        if not only_plain:
            other = let("t", f"trim({cell}, {quote_text(_SPACES)})", self.convert("t"))
            value += f" WHEN {self._admitted(cell)} THEN {other}"
        return Conversion(f"{value} END", filled(cell))

    def recognition(self, cell: str) -> Conversion:
        """Asks only whether a text is written this way, and not whether the type can hold it."""
        return Conversion(f"CASE WHEN {self._admitted(cell)} THEN true END", filled(cell))

    def _admitted(self, cell: str) -> str:
        return matches(cell, f"[{_SPACES}]*(?:{self.pattern})[{_SPACES}]*")
